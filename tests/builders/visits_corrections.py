from tests.builders.endpoints import SIGNED_IN
from tests.builders.visits import Visit


def visits(places, owner):
    return {"corrections": Visit(get=SIGNED_IN)}
