from tests.builders.endpoints import OWNER, VIEWER

_SEEING = "get_drafting list_drafted_recordings claim_next_draft list_drafts get_drafts_file"
_STEERING = "start_drafting stop_drafting list_trials start_trial stop_trials"
LEAST_FOR = dict.fromkeys(_SEEING.split(), VIEWER)
LEAST_FOR |= dict.fromkeys(_STEERING.split(), OWNER)


def bodies(places):
    return {"start_drafting": {}, "claim_next_draft": {}, "start_trial": {}}
