"""What goes into a release. The empty recipe is everything that may."""

import math
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from corpus.pipeline.errors import Refusal
from corpus.pipeline.licences import Purpose
from corpus.pipeline.metadata.access import term_key
from corpus.pipeline.metadata.domains import DOMAINS
from corpus.pipeline.release.formats import FORMATS, PARQUET
from corpus.pipeline.subsets import LABELLED, SUBSETS

MAX_TEXT = 500


class Recipe(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str = ""  # releases of one name are versions of each other; the main ones have none
    format: str = PARQUET
    collections: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    domains: tuple[str, ...] = ()
    only: str = ""

    min_seconds: float | None = None
    max_seconds: float | None = None
    min_snr: float | None = None
    min_c50: float | None = None
    drop_worst: float | None = None  # this share of each language's transcripts, by alignment
    checked_only: bool = False
    min_hours: float | None = None  # of a language, once all else has been left out
    speaker_disjoint: bool = False

    for_synthesis: bool = False
    private: bool = False
    licence: str = ""

    @property
    def purpose(self) -> Purpose:
        purpose = Purpose.PRIVATE if self.private else Purpose.RELEASE
        return purpose | Purpose.SYNTHESIS if self.for_synthesis else purpose

    @property
    def is_main(self) -> bool:
        return self == Recipe(only=self.only, format=self.format)

    @property
    def picks_clips(self) -> bool:
        """Whether it can take part of a recording's subset."""
        limits = (self.min_seconds, self.max_seconds, self.min_snr, self.min_c50, self.drop_worst)
        return self.checked_only or self.speaker_disjoint or limits != (None,) * len(limits)

    def published(self) -> dict[str, Any]:
        """Names stay at home, since they may be a participant's."""
        plain = replace(self, name="", format=PARQUET, collections=(), licence="", private=False)
        return dict(msgspec.to_builtins(plain))

    def phrases(self) -> list[str]:
        limits = {
            "{:g} s or longer": self.min_seconds,
            "{:g} s or shorter": self.max_seconds,
            "SNR over {:g} dB": self.min_snr,
            "C50 over {:g} dB": self.min_c50,
            "without the worst aligned {:g}%": self.drop_worst and 100 * self.drop_worst,
            "languages with {:g} hours or more": self.min_hours,
        }
        switches = {
            "for speech synthesis": self.for_synthesis,
            "checked by a person": self.checked_only,
            "speaker-disjoint": self.speaker_disjoint,
        }
        return [
            *self.collections,
            *self.languages,
            *self.domains,
            *filter(None, [self.only]),
            *(phrase for phrase, is_on in switches.items() if is_on),
            *(phrase.format(limit) for phrase, limit in limits.items() if limit is not None),
            *filter(None, [self.licence]),
        ]


PRESETS = {
    "synthesis": Recipe(
        only=LABELLED, min_snr=20.0, min_c50=20.0, min_hours=5.0, for_synthesis=True
    ),
}


def recipe_from(stored: dict[str, Any]) -> Recipe:
    return msgspec.convert(stored, Recipe)


def with_preset(recipe: Recipe, preset: str) -> Recipe:
    """The preset fills what the recipe leaves open."""
    if not preset:
        return recipe
    return recipe_from(msgspec.to_builtins(PRESETS[preset]) | msgspec.to_builtins(recipe))


def checked(recipe: Recipe) -> Recipe:
    """In its usual spelling, or refused if it cannot be meant."""
    if recipe.format not in FORMATS:
        raise Refusal(f"The format is one of {', '.join(FORMATS)}.")
    if recipe.only not in ("", *SUBSETS):
        raise Refusal(f"The subset is {' or '.join(SUBSETS)}.")
    if max(len(recipe.name), len(recipe.licence)) > MAX_TEXT:
        raise Refusal(f"A name or licence can have at most {MAX_TEXT} characters.")
    if recipe.private and recipe.licence.strip():
        raise Refusal("A private release is not for distribution, so it cannot have a licence.")

    lengths = [recipe.min_seconds or 0, recipe.max_seconds or 0, recipe.min_hours or 0]
    figures = [*lengths, recipe.min_snr or 0, recipe.min_c50 or 0]
    if not all(math.isfinite(one) and abs(one) <= 1e6 for one in figures) or min(lengths) < 0:
        raise Refusal("A limit must be a number up to a million, and a length cannot be negative.")
    if recipe.max_seconds is not None and recipe.max_seconds < (recipe.min_seconds or 0):
        raise Refusal("The longest clip cannot be shorter than the shortest.")
    if not 0 <= (recipe.drop_worst or 0) < 1:
        raise Refusal("The share of the worst aligned clips is from 0 to under 1, such as 0.10.")

    return replace(
        recipe,
        drop_worst=recipe.drop_worst or None,
        name=" ".join(recipe.name.split()),
        licence=" ".join(recipe.licence.split()),
        domains=tuple(sorted({domain_named(name) for name in recipe.domains})),
    )


def named(recipe: Recipe) -> Recipe:
    """One that has no name is called after what it asks for."""
    return replace(recipe, name=recipe.name or ", ".join(recipe.phrases()) or "everything")


def domain_named(name: str) -> str:
    """`song` will do for `Song/Chant`."""
    for domain in DOMAINS:
        if term_key(name) in map(term_key, (domain, *domain.split("/"))):
            return domain
    raise Refusal(f"There is no domain “{name}”. They are: {', '.join(DOMAINS)}.")
