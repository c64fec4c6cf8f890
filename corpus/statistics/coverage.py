"""The models whose languages are compared with the corpus's."""

from collections.abc import Set

from corpus.models import Coverage
from corpus.pipeline.coverage import SHIPPED, parse_codes
from corpus.pipeline.errors import Refusal

MAX_MODELS = 20
MAX_NAME_LENGTH = 60


def known_models() -> dict[str, Set[str]]:
    added = Coverage.objects.order_by("name").values_list("name", "codes")
    return {**SHIPPED, **{name: frozenset(codes) for name, codes in added}}


def save_model(name: str, codes: str) -> Coverage:
    """Replaces the list of a model with that name."""
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH or name in SHIPPED:
        raise Refusal(f"Give it a name of its own, of up to {MAX_NAME_LENGTH} characters.")
    if Coverage.objects.exclude(name=name).count() >= MAX_MODELS:
        raise Refusal(f"There can be at most {MAX_MODELS} added models.")
    return Coverage.objects.update_or_create({"codes": parse_codes(codes)}, name=name)[0]
