"""Whether a decision on one tier can stand for another, or for the same tier after an edit."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from corpus.pipeline.digests import digest
from corpus.pipeline.text import fold
from corpus.pipeline.tiers.profile import TierProfile

_MOST_RATIO = 2.0
_CONTACT_SHARE = 0.25  # of words: from here the text reads as that contact language


class Traits(NamedTuple):
    """The kind of content that a tier has."""

    script: str
    contact_language: str
    evenly_spaced: bool
    is_numbered: bool
    is_glossed: bool
    words_per_annotation: float
    letters_per_second: float


def traits_of(tier: TierProfile) -> Traits:
    wording = tier.wording
    return Traits(
        script=wording.script,
        contact_language=wording.language if wording.language_share >= _CONTACT_SHARE else "",
        evenly_spaced=tier.timing.evenly_spaced,
        is_numbered=wording.numbered >= 0.5,
        is_glossed=wording.gloss_marks >= 0.3,
        words_per_annotation=wording.words_per_annotation,
        letters_per_second=wording.letters_per_second,
    )


def resemble(one: Traits, other: Traits) -> bool:
    def are_near(first: float, second: float) -> bool:
        return max(first, second) <= _MOST_RATIO * min(first, second)

    return (
        one[:-2] == other[:-2]
        and are_near(one.words_per_annotation, other.words_per_annotation)
        and are_near(one.letters_per_second, other.letters_per_second)
    )


def role_of(name: str, speaker: str) -> str:
    """A tier's name without its speaker: `tx@Ana` and `tx@Ben` play one role."""
    role = fold(name).partition("@")[0]
    return (
        re.sub(rf"(?<![^\W_]){re.escape(fold(speaker))}(?![^\W_])", "", role) if speaker else role
    )


def layout_of(collection: str, role: str, roles: Iterable[str]) -> str:
    """Equal for the tiers in one role in files that have the same roles, for any speakers."""
    return digest(collection, role, sorted(set(roles)))[:16]
