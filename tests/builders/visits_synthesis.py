from tests.builders.endpoints import OWNER, SIGNED_IN
from tests.builders.endpoints_synthesis import add_system
from tests.builders.visits import Visit


def visits(places, owner):
    add_system(places)
    system, release = places.ids["systems"], places.ids["releases"]
    return {
        "systems": Visit(get=SIGNED_IN),
        "new-voice": Visit([], OWNER, OWNER, status=400),
        "score-speech": Visit([], OWNER, OWNER, {"release": release, "is_real": "on"}),
        "system": Visit([system], OWNER),
        "utterance": Visit([system, places.ids["utterances"]], OWNER),
    }
