"""What a person is shown in order to decide: lines to read and hear, from the files themselves."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from django.db.models import QuerySet

from corpus.models import AnnotationFile, Recording, Segment, Tier
from corpus.pipeline.annotations.model import Document, Utterance
from corpus.pipeline.annotations.utterances import utterances
from corpus.pipeline.errors import BadFile
from corpus.pipeline.reasons import Reason
from corpus.pipeline.spans import Span, merged
from corpus.pipeline.versions import marked_words
from corpus.sources import document_of
from review.queues import SEGMENTS, Collections

SAMPLES = 6
MOST_CONFLICTS = 100

Item = TypeVar("Item")


@dataclass(frozen=True)
class Sample:
    span: Span  # in the annotation file's time
    text: str
    other_tiers: list[tuple[str, str]]  # each one's name, and its text at that time


@dataclass(frozen=True)
class Difference:
    span: Span
    texts: list[list[tuple[str, bool]]]  # one for each version: pieces, and whether each differs


@dataclass(frozen=True)
class Excerpt:
    samples: list[Sample]  # from across the recording
    spans: list[Span]  # of all the tier's utterances


def excerpt_of(tier: Tier) -> Excerpt:
    document = document_of(tier.annotation_file.file)
    spoken = _spoken(document, tier)
    samples = [
        Sample(one.span, one.text, _beside(document, tier.name, one.span)) for one in spread(spoken)
    ]
    return Excerpt(samples, [one.span for one in spoken])


def previews(tiers: Sequence[Tier]) -> list[tuple[Tier, str]]:
    """Every tier, and for a few from across them, a line from its middle."""
    lines = {}
    for tier in spread(tiers):
        with suppress(BadFile, OSError):  # its own page gives the cause
            spoken = _spoken(document_of(tier.annotation_file.file), tier)
            lines[tier.pk] = spoken[len(spoken) // 2].text if spoken else ""
    return [(tier, lines.get(tier.pk, "")) for tier in tiers]


def best_tiers(annotated: AnnotationFile) -> QuerySet[Tier]:
    """Those with annotations, the likeliest transcription first."""
    return annotated.tiers.filter(annotations__gt=0).order_by("-score", "position")


def pairing_samples(annotated: AnnotationFile) -> list[Sample]:
    best = best_tiers(annotated).first()
    return excerpt_of(best).samples if best else []


def in_place_of(slug: str, collections: Collections) -> list[Segment]:
    """The segments that now lie where the one with this slug did."""
    numbers = SEGMENTS.numbers_in(slug)
    if not numbers:
        return []
    recording, start_ms, end_ms, _ = numbers
    there = SEGMENTS.every().filter(recording=recording, start_ms__lt=end_ms, end_ms__gt=start_ms)
    return list(
        SEGMENTS.with_items(there.filter(recording__session__collection__in=collections))[:SAMPLES]
    )


def clip_samples(recording: Recording) -> list[Segment]:
    return spread(list(recording.segments.filter(fault="").order_by("start_ms")))


def differences(recording: Recording) -> tuple[list[AnnotationFile], list[Difference]]:
    """The versions that disagree, and where."""
    conflicting = recording.segments.filter(reason=Reason.CONFLICT).order_by("start_ms")
    by_version: dict[AnnotationFile, list[Segment]] = {}
    for segment in conflicting.select_related("words", "tier__annotation_file__file"):
        if segment.tier:
            by_version.setdefault(segment.tier.annotation_file, []).append(segment)

    # Versions put their boundaries a little apart, so lines are grouped by their middle halves.
    middles = {one: _middle(one.span) for own in by_version.values() for one in own}
    versions = sorted(by_version, key=lambda version: version.file.path)

    found = []
    for place in merged(middles.values())[:MOST_CONFLICTS]:
        lines = [[one for one in by_version[v] if middles[one].overlap(place)] for v in versions]
        spans = [one.span for own in lines for one in own]
        texts = [" ".join(one.words.text for one in own) for own in lines]

        marked = iter(marked_words([text for text in texts if text]))
        span = Span(min(span.start for span in spans), max(span.end for span in spans))
        found.append(Difference(span, [next(marked) if text else [] for text in texts]))
    return versions, found


def _spoken(document: Document, tier: Tier) -> list[Utterance]:
    return [one for one in utterances(document, tier.name) if not one.is_placeholder]


def _middle(span: Span) -> Span:
    return Span(span.start + span.length // 4, span.end - span.length // 4)


def spread(items: Sequence[Item]) -> list[Item]:
    if len(items) <= SAMPLES:
        return list(items)
    return [items[index * (len(items) - 1) // (SAMPLES - 1)] for index in range(SAMPLES)]


def _beside(document: Document, name: str, span: Span) -> list[tuple[str, str]]:
    lines = []
    for tier in document.tiers:
        during = [
            one.text
            for one in tier.annotations
            if one.text and 2 * one.span.overlap(span) >= max(1, min(one.span.length, span.length))
        ]
        if during and tier.name != name:
            lines.append((tier.name, "  ".join(during)))
    return lines
