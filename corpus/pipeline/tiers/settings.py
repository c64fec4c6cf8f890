"""What a user can change about how tiers are scored."""

import re
from typing import Annotated

from msgspec import Meta, Struct

Score = Annotated[int, Meta(ge=1, le=100)]
Points = Annotated[int, Meta(ge=-200, le=200)]


class NameRule(Struct, frozen=True, forbid_unknown_fields=True):
    """A user's rule. It applies where each pattern given is found, in any letter case."""

    points: Points
    reason: str
    name: str = ""
    type: str = ""
    parent: str = ""

    def __post_init__(self) -> None:
        if not (self.name or self.type or self.parent):
            raise ValueError("A tier rule needs a pattern for `name`, `type` or `parent`")

        for pattern in (self.name, self.type, self.parent):
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f"{pattern!r} is not a regular expression: {error}") from None


class TierSettings(Struct, frozen=True, forbid_unknown_fields=True):
    accept_from: Score = 70
    review_from: Score = 50
    last_resort_from: Score = 25  # a file's best tier is queued from here if nothing else is
    clear_lead: Score = 10  # points by which a tier must beat a rival that says something else
    writing_system: str = ""  # preferred among parallel ones: "Cyrl", "Latn", "Latn (IPA)"
    rules: tuple[NameRule, ...] = ()
    points: dict[str, Points] = {}  # other points for built-in rules, by the rule's name
    ignored_words: tuple[str, ...] = ()  # words in tier names that are to mean nothing

    def __post_init__(self) -> None:
        if self.review_from > self.accept_from:
            raise ValueError("`review_from` cannot be above `accept_from`")

        for name in self.points:
            from corpus.pipeline.tiers.scoring import RULES  # which imports this module

            if name not in RULES:
                raise ValueError(f"There is no built-in tier rule named {name!r}")
