"""Deciding on one correction for all the times of an annotation file."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import msgspec
from django.db.models import QuerySet

from corpus.models import AnnotationFile, Decision, Recording, Tier
from corpus.pipeline.annotations.utterances import utterances
from corpus.pipeline.digests import digest
from corpus.pipeline.edits import Edit, Judged, latest
from corpus.pipeline.realignment.retiming import Proposal, Retiming
from corpus.pipeline.spans import Span
from corpus.segments.verdicts import verdicts_on
from corpus.sources import document_as_written
from review import decisions, evidence
from review.desk import Answer
from review.models import Action


@dataclass(frozen=True)
class Line:
    text: str
    channel: int | None
    before: Span | None  # in the recording's time, or None where it lies outside the recording
    after: Span | None


class Shifts(NamedTuple):
    """How far a correction moves a file's first line and its last, in milliseconds."""

    first: int
    last: int

    @property
    def in_words(self) -> str:
        first, last = (f"{abs(ms) / 1000:.2f} s {'later' if ms >= 0 else 'earlier'}" for ms in self)
        if first == last:
            return f"Move every line {first}"
        return f"Move the first line {first}, the last {last}, and the others in proportion"


@dataclass(frozen=True)
class TimingCase:
    proposal: Proposal
    recording: Recording
    shifts: Shifts
    earlier_decisions: int  # on the recording's lines


def of_timing(annotated: AnnotationFile) -> TimingCase:
    proposal, recording = _proposal_and_recording(annotated)
    return TimingCase(proposal, recording, shifts_of(annotated), _on_lines(recording).count())


def shifts_of(annotated: AnnotationFile) -> Shifts:
    proposal = msgspec.convert(annotated.proposal, Proposal)
    ends = (proposal.marks[0].start, annotated.end_ms)
    return Shifts(*(proposal.retiming.time(ms) - ms for ms in ends))


def lines_of(annotated: AnnotationFile) -> list[Line]:
    """A few from across the file, where it has them and where the correction puts them."""
    proposal, recording = _proposal_and_recording(annotated)
    whole, document = Span(0, recording.duration_ms), document_as_written(annotated.file)

    def heard(span: Span) -> Span | None:
        start, end = span.shifted(annotated.origin_ms)
        return Span(max(start, 0), min(end, whole.end)) if Span(start, end).overlap(whole) else None

    spoken = [
        (one, tier.channel)
        for tier in annotated.tiers.filter(outcome=Tier.Outcome.ACCEPT)
        for one in utterances(document, tier.name)
        if not one.is_placeholder
    ]
    spoken.sort(key=lambda line: line[0].span)
    return [
        Line(one.text, channel, heard(one.span), heard(proposal.retiming.span(one.span)))
        for one, channel in evidence.spread(spoken)
    ]


def on_timing(annotated: AnnotationFile, accept: bool) -> Answer:
    path = annotated.file.path
    return Answer(
        verdict=decisions.verdict_of(accept),
        summary=f"Corrected the times of {path}" if accept else f"Kept the times of {path}",
        content=None,
        apply=lambda action: decide_timing(action, annotated, accept),
    )


def decide_timing(action: Action, annotated: AnnotationFile, accept: bool) -> None:
    proposal, recording = _proposal_and_recording(annotated)
    action.log(
        Decision(
            archive_id=annotated.file.archive_id,
            kind=Decision.Kind.TIMING,
            subject=annotated.key,
            recording_key=recording.key,
            digest=digest(proposal),
            verdict=decisions.verdict_of(accept),
            detail=annotated.proposal,
        )
    )
    action.set(AnnotationFile.objects.filter(pk=annotated.pk), state=AnnotationFile.State.DECIDED)
    if accept:
        action.log(*_carried_edits(annotated, recording, proposal.retiming))


def _proposal_and_recording(annotated: AnnotationFile) -> tuple[Proposal, Recording]:
    recording = Recording.objects.select_related("file").get(pk=annotated.recording_id or 0)
    return msgspec.convert(annotated.proposal, Proposal), recording


def _on_lines(recording: Recording) -> QuerySet[Decision]:
    binding = Decision.binding(recording.archive_id)
    return binding.filter(kind=Decision.Kind.SEGMENT, subject=recording.key)


def _carried_edits(
    annotated: AnnotationFile, recording: Recording, retiming: Retiming
) -> Iterator[Decision]:
    """What people typed moves with its lines, and returns to the queue to be heard there."""
    edits = latest(verdicts_on([recording])[recording.pk].edits)
    if not edits:
        return

    def clamped(span: Span) -> Span:
        return Span(*(min(max(ms + annotated.origin_ms, 0), recording.duration_ms) for ms in span))

    def moved(span: Span) -> Span:
        return clamped(retiming.span(span.shifted(-annotated.origin_ms)))

    document = document_as_written(annotated.file)
    places = {
        (tier.name, clamped(one.span)): clamped(retiming.span(one.span))
        for tier in document.tiers
        for one in tier.annotations
    }

    def logged(tier: str, judged: Judged, verdict: str, detail: object = None) -> Decision:
        start_ms, end_ms = judged.span
        place = {"name": tier, "start_ms": start_ms, "end_ms": end_ms, "digest": judged.digest}
        return decisions.on_recording(
            recording, Decision.Kind.SEGMENT, verdict=verdict, detail=detail, **place
        )

    taken = {source for edit in edits.values() for source in edit.sources}
    for edit in edits.values():
        if any((edit.tier, source.span) not in places for source in edit.sources):
            continue  # it is on another file's lines

        sources = tuple(one._replace(span=places[edit.tier, one.span]) for one in edit.sources)
        if not taken.isdisjoint(sources):
            continue  # an earlier answer carried it

        stays = _has_own_edges(edit)
        parts = tuple(
            replace(part, span=part.span if stays else moved(part.span), is_carried=True)
            for part in edit.parts
        )
        if all(part.span.length > 0 for part in parts):
            yield from (logged(edit.tier, part.judged, "review") for part in parts)
            carried = msgspec.to_builtins(replace(edit, sources=sources, parts=parts))
            yield logged(edit.tier, sources[0], "review", carried)


def _has_own_edges(edit: Edit) -> bool:
    """Whether the person put both its ends on the speech, where they are right as they are."""
    first, last = edit.parts[0].span, edit.parts[-1].span
    return first.start != edit.sources[0].span.start and last.end != edit.sources[-1].span.end
