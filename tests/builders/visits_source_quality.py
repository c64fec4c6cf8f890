from tests.builders.endpoints import SIGNED_IN
from tests.builders.visits import Visit


def visits(places, owner):
    return {
        "source-quality": Visit(get=SIGNED_IN),
        "flagged": Visit(get=SIGNED_IN),
        "flag-table": Visit(["recordings"], SIGNED_IN),
    }
