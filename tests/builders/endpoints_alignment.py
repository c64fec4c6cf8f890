from tests.builders.endpoints import OWNER

LEAST_FOR = {"get_aligner": OWNER, "choose_aligner": OWNER}


def bodies(places):
    return {"choose_aligner": {"model": "off"}}
