"""The rules that make a collection's `text_normalised`, and trying them on its own lines."""

from collections.abc import Collection as Names
from typing import NamedTuple

from corpus.gates import Role, has_role
from corpus.models import Collection, Recording, SegmentText, TextRules, User
from corpus.pipeline.errors import Refusal
from corpus.pipeline.normalising import DEFAULT_RULES, RULES, normalise

_SAMPLED_RECORDINGS, _SAMPLED_LINES = 40, 3000


class Change(NamedTuple):
    text: str
    normalised: str


def rules_of(collection: Collection) -> tuple[str, ...]:
    own = TextRules.objects.filter(collection=collection).first()
    return tuple(own.names) if own else DEFAULT_RULES


def set_rules(collection: Collection, author: User, names: Names[str]) -> None:
    if not has_role(author, collection, Role.STEWARD):
        raise Refusal("Only a collection's steward can change its rules.")
    if unknown := sorted(set(names) - RULES.keys()):
        raise Refusal(f"There is no rule “{unknown[0]}”.")

    in_order = [name for name in RULES if name in names]
    TextRules.objects.update_or_create({"names": in_order}, collection=collection)


def sample_lines(collection: Collection) -> list[str]:
    """Those of some recordings from all over it, since transcribers have habits of their own."""
    transcribed = Recording.objects.filter(
        session__collection=collection, exclusion="", totals__subset="labelled"
    )
    ids = list(transcribed.order_by("key").values_list("pk", flat=True).distinct())
    ids = ids[:_SAMPLED_RECORDINGS]

    lines: list[str] = []
    for pk in ids:
        texts = SegmentText.objects.filter(segment__recording=pk).order_by("segment__start_ms")
        lines += texts.values_list("text", flat=True)[: _SAMPLED_LINES // len(ids)]
    return lines


def changes(lines: list[str], names: Names[str]) -> list[Change]:
    tried = (Change(line, normalise(line, tuple(names))) for line in lines)
    return [one for one in tried if one.text != one.normalised]


def reach(lines: list[str], name: str) -> int:
    """How many of the lines one rule changes by itself."""
    suspects = filter(RULES[name].signs.search, lines)
    return sum(normalise(line, [name]) != normalise(line, []) for line in suspects)
