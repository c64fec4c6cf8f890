from tests.builders.endpoints import OWNER, VIEWER
from tests.builders.visits import Visit


def visits(places, owner):
    return {
        "drafts": Visit(["mdw"], VIEWER, OWNER),
        "next-draft": Visit(["mdw"], VIEWER),
        "stop-drafting": Visit(["mdw"], post=OWNER),
        "drafts-file": Visit([places.ids["recordings"]], VIEWER),
    }
