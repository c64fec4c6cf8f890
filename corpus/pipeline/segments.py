"""From the accepted tiers of one recording to its segments."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from corpus.pipeline.annotations.model import Utterance
from corpus.pipeline.digests import digest
from corpus.pipeline.reasons import Reason
from corpus.pipeline.settings import Settings
from corpus.pipeline.spans import Span
from corpus.pipeline.versions import Line, reconcile

_LEAST_OVERLAP_MS = 20  # less is two boundaries that were meant to meet


@dataclass(frozen=True, slots=True)
class AcceptedTier:
    id: int
    file: str  # tells versions of a transcript apart
    speaker: str
    origin_ms: int
    utterances: Sequence[Utterance]


@dataclass(frozen=True, slots=True)
class Draft:
    """A segment as the machine made it, in the recording's time."""

    tier: AcceptedTier
    span: Span
    text: str
    translation: str
    fault: Reason | None  # leaves it out, whatever a person says of the segment
    names_person: bool
    overlaps: bool = False

    @property
    def digest(self) -> str:
        return content_digest(self.text, self.names_person)


def content_digest(text: str, names_person: bool) -> str:
    """What a person judges when they accept or reject a segment."""
    return digest(text, names_person)[:16]


def translation_digest(translation: str) -> str:
    return digest(translation)[:16] if translation else ""


def draft_segments(
    tiers: Sequence[AcceptedTier],
    duration_ms: int,
    preferred_file: str,
    names_person: Callable[[str], bool],
    settings: Settings,
) -> list[Draft]:
    """Each stretch of speech once, in order of time."""
    drafts: dict[tuple[str, str, Span, str], Draft] = {}
    for tier in tiers:
        for utterance in tier.utterances:
            span, fault = _cut(utterance, tier.origin_ms, duration_ms, settings)
            text, translation = utterance.text, utterance.translation
            draft = Draft(
                tier, span, text, translation, fault, names_person(f"{text}\n{translation}")
            )
            drafts.setdefault((tier.file, tier.speaker, span, text), draft)

    usable = [draft for draft in drafts.values() if not draft.fault]
    faulty = [draft for draft in drafts.values() if draft.fault]
    kept, conflicting = _one_version(usable, preferred_file)

    result = _with_overlaps(kept, [*kept, *conflicting]) + conflicting + faulty
    return sorted(result, key=lambda draft: (draft.span, draft.tier.speaker, draft.text))


def _cut(
    utterance: Utterance, origin_ms: int, duration_ms: int, settings: Settings
) -> tuple[Span, Reason | None]:
    start, end = utterance.span.shifted(origin_ms)
    span = Span(min(max(start, 0), duration_ms), min(max(end, 0), duration_ms))

    if span.length <= 0 or max(-start, end - duration_ms) > settings.pairing.max_overrun_ms:
        return span, Reason.OUTSIDE
    if utterance.is_placeholder:
        return span, Reason.PLACEHOLDER
    if span.length > settings.segments.max_seconds * 1000:
        return span, Reason.TOO_LONG
    return span, None


def _one_version(drafts: list[Draft], preferred_file: str) -> tuple[list[Draft], list[Draft]]:
    by_file: dict[str, list[Draft]] = {}
    for draft in drafts:
        by_file.setdefault(draft.tier.file, []).append(draft)
    if len(by_file) < 2:
        return drafts, []

    versions = {
        file: [Line(draft.span, draft.tier.speaker, draft.text) for draft in own]
        for file, own in by_file.items()
    }
    outcome = reconcile(versions, preferred_file)
    kept = [by_file[file][index] for file, indexes in outcome.kept.items() for index in indexes]
    conflicting = [
        replace(by_file[file][index], fault=Reason.CONFLICT)
        for conflict in outcome.conflicts
        for file, indexes in conflict.lines.items()
        for index in indexes
    ]
    return kept, conflicting


def _with_overlaps(drafts: list[Draft], speech: list[Draft]) -> list[Draft]:
    """Mark the drafts during which someone else speaks."""
    overlapped: set[int] = set()
    for speaker in {draft.tier.speaker for draft in drafts}:
        others = sorted(draft.span for draft in speech if draft.tier.speaker != speaker)
        starts = [span.start for span in others]
        latest_ends = list(accumulate((span.end for span in others), max))

        for index, draft in enumerate(drafts):
            if draft.tier.speaker == speaker:
                begun = bisect_right(starts, draft.span.end - _LEAST_OVERLAP_MS)
                if begun and latest_ends[begun - 1] >= draft.span.start + _LEAST_OVERLAP_MS:
                    overlapped.add(index)

    return [
        replace(draft, overlaps=True) if index in overlapped else draft
        for index, draft in enumerate(drafts)
    ]
