from tests.builders.endpoints import OWNER, VIEWER
from tests.builders.endpoints_runs import add_run
from tests.builders.visits import Visit


def visits(places, owner):
    add_run(places)
    return {
        "pseudo-labels": Visit([places.ids["runs"]], OWNER, OWNER),
        "drafts": Visit(["mdw"], VIEWER, OWNER),
        "next-draft": Visit(["mdw"], VIEWER),
        "stop-drafting": Visit(["mdw"], post=OWNER),
        "drafts-file": Visit([places.ids["recordings"]], VIEWER),
    }
