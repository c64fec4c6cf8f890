from tests.builders.endpoints import OWNER
from tests.builders.visits import Visit


def visits(places, owner):
    return {"aligner": Visit([places.ids["archives"]], get=OWNER, post=OWNER, form={"off": ""})}
