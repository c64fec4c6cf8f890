"""The endpoints of synthesis. The release holds a collection that only the owner has a role on."""

from tests.builders.endpoints import OWNER, SIGNED_IN
from tests.builders.systems import permit_synthesis, small_system

_NAMES = """
    start_synthesiser download_prompts score_speech upload_speech get_system list_utterances
    get_utterance_audio"""
LEAST_FOR = dict.fromkeys(_NAMES.split(), OWNER) | {"list_systems": SIGNED_IN}


def add_system(places):
    if "systems" not in places.ids:
        permit_synthesis()
        system = small_system("A secret system")
        places.ids |= {"systems": system.pk, "utterances": system.utterances.first().pk}


def bodies(places):
    add_system(places)
    return {"start_synthesiser": {}, "download_prompts": {}, "score_speech": {"is_real": True}}
