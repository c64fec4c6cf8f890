from tests.builders.endpoints import OWNER, SIGNED_IN
from tests.builders.visits import Visit


def visits(places, owner):
    form = {"encoders": "example/tiny", "size": "10min", "tasks": "monolingual"}
    return {
        "probes": Visit(get=SIGNED_IN),
        "new-probe": Visit([], OWNER, OWNER, {"release": places.ids["releases"], **form}),
    }
