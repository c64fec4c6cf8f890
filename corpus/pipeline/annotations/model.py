"""One model of tiers, whichever program wrote the file."""

from dataclasses import dataclass
from typing import NamedTuple

from corpus.pipeline.spans import Span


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
    name: str  # unique in its file
    participant: str
    parent: str  # empty for a top-level tier
    annotations: tuple[Annotation, ...]  # in order of time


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
