"""One model of tiers, whichever program wrote the file."""

from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from corpus.pipeline.errors import BadFile
from corpus.pipeline.spans import Span
from corpus.pipeline.text import MAX_NAME_LENGTH

MAX_ANNOTATIONS = 500_000  # a day of speech glossed word by word
MAX_TIERS = 1_000
MAX_TIME_MS = 1_000 * 3_600_000


@dataclass(frozen=True, slots=True)
class MediaLink:
    url: str
    relative_url: str = ""
    origin_ms: int = 0  # ELAN's TIME_ORIGIN: add it to an annotation's time to get media time
    extracted_from: str = ""


class Annotation(NamedTuple):
    span: Span  # in the file's own time, before any link's origin is applied
    text: str


@dataclass(frozen=True, slots=True)
class Tier:
    """Every span is one that the file really gives.

    Pieces with no times of their own, such as the words under an utterance, are joined into one
    annotation over the nearest aligned span. Empty annotations are left out.
    """

    name: str  # unique in its file
    participant: str
    parent: str  # empty for a top-level tier
    annotations: tuple[Annotation, ...]  # in order of time
    pieces: int = 0  # non-empty annotations as the file has them, before any were joined
    untimed: int = 0  # those of them that no time could be found for, and that are left out
    linguistic_type: str = ""
    subdivides: bool = False  # its type cuts each annotation of the parent into parts
    controlled: bool = False  # its values are picked from a controlled vocabulary


@dataclass(frozen=True, slots=True)
class Document:
    links: tuple[MediaLink, ...]
    tiers: tuple[Tier, ...]


@dataclass(frozen=True, slots=True)
class Utterance:
    """A stretch of speech with its text, as an accepted tier yields it."""

    span: Span
    text: str
    translation: str = ""
    is_placeholder: bool = False  # `xxx`, `<p:>` and the like: time with no speech text


def check_size(tiers: int, annotations: int) -> None:
    if tiers > MAX_TIERS:
        raise BadFile(f"The file is over the limit of {MAX_TIERS:,} tiers.")
    if annotations > MAX_ANNOTATIONS:
        raise BadFile(f"The file is over the limit of {MAX_ANNOTATIONS:,} annotations.")


def unique_names(names: list[str]) -> list[str]:
    """The names in order, with a number after each that is blank or repeats an earlier one."""
    if any(len(name) > MAX_NAME_LENGTH for name in names):
        raise BadFile(f"A tier's name is over the limit of {MAX_NAME_LENGTH} characters.")

    taken = set(names)
    result: list[str] = []
    for name in names:
        if not name or name in result:
            numbered = (f"{name or 'Tier'} ({number})" for number in count(2 if name else 1))
            name = next(option for option in numbered if option not in taken)
            taken.add(name)
        result.append(name)
    return result
