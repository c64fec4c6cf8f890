from tests.builders.endpoints import OWNER, SIGNED_IN
from tests.builders.endpoints_runs import add_run

LEAST_FOR = {"start_probes": OWNER, "list_probe_tables": SIGNED_IN}


def bodies(places):
    add_run(places)
    return {"start_probes": {"encoders": ["example/tiny"]}}
