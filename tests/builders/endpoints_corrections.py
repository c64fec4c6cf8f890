from tests.builders.endpoints import SIGNED_IN

LEAST_FOR = {"list_corrections": SIGNED_IN}


def bodies(places):
    return {}
