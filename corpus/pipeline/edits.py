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
    translation: str
    speaker: str  # a key

    @property
    def judged(self) -> Judged:
        return Judged(self.span, content_digest(self.text, self.translation, names_person=False))


@dataclass(frozen=True)
class Edit:
    """Always made against the file's own segments, so that no edit depends on another."""

    sources: tuple[Judged, ...]
    parts: tuple[Part, ...]


def latest(edits: Mapping[int, Edit]) -> dict[int, Edit]:
    """By id. Of edits that share a source, the one with the highest id stands."""
    standing: dict[int, Edit] = {}
    taken: set[Judged] = set()
    for number in sorted(edits, reverse=True):
        if taken.isdisjoint(edits[number].sources):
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
