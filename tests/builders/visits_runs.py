from tests.builders.endpoints import OWNER, SIGNED_IN
from tests.builders.endpoints_runs import add_run
from tests.builders.visits import Visit


def visits(places, owner):
    add_run(places)
    run, release = places.ids["runs"], places.ids["releases"]
    return {
        "runs": Visit(get=SIGNED_IN),
        "new-run": Visit([], OWNER, OWNER, {"release": release, "model": "example/tiny"}),
        "score-system": Visit([], OWNER, OWNER, status=400),
        "compare-runs": Visit(get=OWNER, query={"run": run}),
        "run": Visit([run], OWNER, OWNER, {"do": "delete"}),
        "run-result": Visit([run, places.ids["results"]], OWNER),
        "run-model": Visit([run], OWNER, OWNER, {}),
        "run-model-file": Visit([run], OWNER),
    }
