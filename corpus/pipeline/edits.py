"""People's corrections, splits and merges, which lie over the segments that a file yields."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from corpus.pipeline.segments import content_digest
from corpus.pipeline.spans import Span


class Judged(NamedTuple):
    """A segment as a decision names it."""

    span: Span
    digest: str


@dataclass(frozen=True)
class Part:
    """A segment as a person left it. An unlabelled one has no text."""

    span: Span
    text: str
    speaker: str  # a key
    names_person: bool = False
    is_carried: bool = False  # from an earlier edit, so this one says nothing of it
    from_draft: bool = False  # its text began as a machine's

    @property
    def judged(self) -> Judged:
        return Judged(self.span, content_digest(self.text, self.names_person))


@dataclass(frozen=True)
class Edit:
    """One of a file's lines is made against the file's own segments, and so needs no other."""

    sources: tuple[Judged, ...]
    parts: tuple[Part, ...]
    tier: str = ""  # of the sources
    is_taken_in: bool = False  # the file has held its parts
    heard_ms: int = 0  # the recording's length, in an edit of speech that no file transcribes

    @property
    def is_by_ear(self) -> bool:
        """Then `transcriptions` places it."""
        return bool(self.heard_ms) or not any(part.text for part in self.parts)

    @property
    def made(self) -> set[Judged]:
        return {part.judged for part in self.parts}

    def is_in(self, tiers: Mapping[Judged, str]) -> bool:
        """Given the tier of each part that the file has. A new speaker shows only in the tier."""
        is_moved = self.made != set(self.sources) or self.tier not in tiers.values()
        return tiers.keys() == self.made and is_moved


def latest(edits: Mapping[int, Edit]) -> dict[int, Edit]:
    """By id. Of edits that share a source, the one with the highest id stands."""
    standing: dict[int, Edit] = {}
    taken: set[Judged] = set()
    for number in sorted(edits, reverse=True):
        if taken.isdisjoint(edits[number].sources) and not edits[number].is_taken_in:
            standing[number] = edits[number]
        taken.update(edits[number].sources)
    return standing


def lapsed(edits: Mapping[int, Edit], present: Collection[Judged]) -> list[Span]:
    """Where the file has changed under an edit, other than by taking that edit in."""
    return [
        source.span
        for edit in latest(edits).values()
        if not all(part.judged in present for part in edit.parts)
        for source in edit.sources
    ]
