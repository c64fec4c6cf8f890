"""An annotation file with people's corrections, and its words' times, written into it."""

from collections.abc import Iterator

import msgspec

from corpus import home
from corpus.models import AnnotationFile, Decision, Segment
from corpus.pipeline.edits import Edit
from corpus.pipeline.errors import Refusal
from corpus.pipeline.realignment.retiming import Proposal, Retiming
from corpus.pipeline.reasons import Reason
from corpus.pipeline.write_back.eaf import Correction, Line, corrected_eaf
from corpus.releasing.word_times import words_in


def as_corrected_eaf(annotated: AnnotationFile) -> bytes:
    if annotated.file.removed:
        raise Refusal("Part of it was removed on request, so Tiercel no longer hands the file out.")

    segments = Segment.objects.filter(recording=annotated.recording_id).order_by("start_ms")
    segments = segments.select_related("words", "speaker", "tier")
    replaced = segments.filter(fault=Reason.REPLACED, tier__annotation_file=annotated)
    sources = {(one.span, one.digest): one for one in replaced}
    tier_names = dict(annotated.tiers.exclude(speaker=None).values_list("speaker", "name"))

    def line(segment: Segment, source: Segment) -> Line:
        own = source.tier.name if source.tier else ""
        if segment.speaker_id != source.speaker_id:
            own = tier_names.get(segment.speaker_id, f"tx@{segment.speaker.name}")
        return Line(own, segment.span.shifted(-annotated.origin_ms), segment.words.text)

    parts: dict[int | None, list[Segment]] = {}
    for segment in segments.exclude(edit=None):
        parts.setdefault(segment.edit_id, []).append(segment)

    corrections = []
    for decision in Decision.objects.filter(pk__in=segments.values("edit")).order_by("pk"):
        judged = msgspec.convert(decision.detail, Edit).sources
        if before := [sources[one] for one in judged if one in sources]:
            after = tuple(line(part, before[0]) for part in parts[decision.pk])
            corrections.append(Correction(tuple(line(one, one) for one in before), after))

    path, words = annotated.file.unchanged_path(), list(_timed_words(annotated))
    return corrected_eaf(path, corrections, _retiming_of(annotated), words, home.settings().pairing)


def _retiming_of(annotated: AnnotationFile) -> Retiming | None:
    """The one that its segments were made with. With no segments, it need not wait for a build."""
    if not annotated.proposal or Segment.objects.filter(tier__annotation_file=annotated).exists():
        return annotated.retiming

    decisions = Decision.binding(annotated.file.archive_id)
    latest = decisions.filter(kind=Decision.Kind.TIMING, subject=annotated.key).last()
    if latest and (latest.verdict, latest.detail) == ("accept", annotated.proposal):
        return msgspec.convert(latest.detail, Proposal).retiming
    return None


def _timed_words(annotated: AnnotationFile) -> Iterator[Line]:
    own = Segment.objects.filter(recording=annotated.recording_id, tier__annotation_file=annotated)
    columns = ("tier__name", "start_ms", "words__text", "word_times__places")
    for tier, start_ms, text, places in own.filter(fault="").values_list(*columns):
        for word in words_in(text, places):
            yield Line(tier, word.span.shifted(start_ms - annotated.origin_ms), word.text)
