"""The endpoints of listening tests, whose systems are of a release that only the owner may see."""

from corpus.models import User
from experiments.listening.organising import start_test
from tests.builders.endpoints import OWNER, SIGNED_IN
from tests.builders.systems import permit_synthesis, small_system

_NAMES = """
    start_listening_test get_listening_test close_listening_test reopen_listening_test
    list_ratings list_listeners invite_listeners revoke_listener"""
LEAST_FOR = dict.fromkeys(_NAMES.split(), OWNER) | {"list_listening_tests": SIGNED_IN}


def add_test(places):
    if "listening-tests" not in places.ids:
        permit_synthesis()
        system, owner = small_system("A secret voice"), User.objects.get(username="owner")
        test = start_test(owner, "A secret test", [system.pk], sentences=2)
        places.ids |= {"listening-tests": test.pk, "listeners": test.listeners.first().pk}
        places.ids["tested system"] = system.pk


def bodies(places):
    add_test(places)
    plan = {"name": "Voices", "system_ids": [places.ids["tested system"]], "sentences": 2}
    return {"start_listening_test": plan, "invite_listeners": {}}
