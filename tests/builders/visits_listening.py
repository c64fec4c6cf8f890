from experiments.listening import sitting
from experiments.listening.models import Listener
from experiments.listening.selectors import token_of
from tests.builders.endpoints import ANYONE, OWNER, STEWARD
from tests.builders.endpoints_listening import add_test
from tests.builders.visits import Visit


def visits(places, owner):
    add_test(places)
    test = places.ids["listening-tests"]
    new, begun = Listener.objects.order_by("pk")[:2]
    sitting.hand_out(begun)

    plan = {"name": "Voices", "systems": places.ids["tested system"], "sentences": 2, "ratings": 9}
    return {
        "rate": Visit([token_of(new)], ANYONE, ANYONE, {"headphones": "on"}),
        "rated-clip": Visit([token_of(begun), begun.ratings.get().pk], ANYONE, changed_by=("GET",)),
        "listening-tests": Visit(get=STEWARD, is_on_their_own=True),
        "new-listening-test": Visit([], STEWARD, OWNER, plan, is_on_their_own=True),
        "listening-test": Visit([test], OWNER, OWNER, {"do": "close"}),
        "listening-table": Visit([test, "links"], OWNER),
    }
