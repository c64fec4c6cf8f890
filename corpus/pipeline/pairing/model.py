"""What pairing is told and what it answers. Paths are POSIX, relative to the archive."""

from dataclasses import dataclass
from typing import Literal

from corpus.pipeline.annotations.model import MediaLink

Role = Literal["source", "respeaking", "translation"]
State = Literal["paired", "tie", "overrun", "no_audio", "mistimed"]


@dataclass(frozen=True, slots=True)
class Media:
    path: str
    digest: str
    duration_ms: int
    sample_rate: int
    is_lossless: bool
    is_video: bool
    session: str = ""  # an identifier from metadata


@dataclass(frozen=True, slots=True)
class Transcript:
    path: str
    links: tuple[MediaLink, ...]
    end_ms: int  # of the last annotation, in the file's own time; 0 if it has none
    session: str = ""  # an identifier from metadata


@dataclass(frozen=True, slots=True)
class Take:
    """One recording, in all the files that hold it."""

    renditions: tuple[str, ...]  # the one to cut from comes first
    role: Role
    folder_collection: str  # used where metadata is silent
    folder_session: str  # likewise; unique within the collection


@dataclass(frozen=True, slots=True)
class Candidate:
    path: str  # the first rendition of a take
    origin_ms: int  # add it to an annotation's time to get that rendition's time
    score: int
    reasons: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Pairing:
    state: State
    candidates: tuple[Candidate, ...]  # best first; the match, if "paired" or "overrun"


@dataclass(frozen=True, slots=True)
class Matching:
    takes: tuple[Take, ...]
    pairings: dict[str, Pairing]  # by the transcript's path
