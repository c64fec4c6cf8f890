from tests.builders.endpoints import SIGNED_IN

_NAMES = """
    list_flagged_collections list_flagged_recordings list_flagging_checks list_flagged_segments
    list_checks_not_running"""
LEAST_FOR = dict.fromkeys(_NAMES.split(), SIGNED_IN)


def bodies(places):
    return {}
