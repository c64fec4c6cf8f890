"""Laying people's edits over the segments that a recording's files yield."""

from dataclasses import replace

import msgspec

from corpus.models import Decision, Recording, Segment, SegmentText, Speaker
from corpus.pipeline.edits import Edit, Judged, latest
from corpus.pipeline.histograms import speaking_rate
from corpus.pipeline.reasons import Reason
from corpus.pipeline.segments import translation_digest
from corpus.pipeline.spans import Span
from corpus.pipeline.subsets import LABELLED
from corpus.search.index import index_recordings
from corpus.segments.transcribed import BY_EAR, lay_transcriptions, mark_replaced
from corpus.segments.verdicts import Verdicts


def lay_over(recording: Recording, decided: Verdicts) -> None:
    rejected = {judged for judged, verdict in decided.verdicts.items() if verdict == "reject"}
    is_corrected = _lay_corrections(recording, decided.edits)
    is_transcribed = lay_transcriptions(recording, decided.by_ear, rejected)

    if is_corrected or is_transcribed:
        Recording.objects.filter(pk=recording.pk).update(measured="")
        index_recordings([recording.pk])


def _lay_corrections(recording: Recording, edits: dict[int, Edit]) -> bool:
    """A replaced segment keeps its row, so that an undo or a download can find it again."""
    own = recording.segments.filter(subset=LABELLED, edit=None, fault__in=["", Reason.REPLACED])
    rows = list(own.values_list("pk", "start_ms", "end_ms", "digest", "tier__name"))
    ids = {Judged(Span(start, end), digest): pk for pk, start, end, digest, *_ in rows}
    tiers = {pk: tier or "" for pk, *_, tier in rows}

    fitting = {}
    for decision_id, edit in latest(edits).items():
        if edit.is_in({judged: tiers[ids[judged]] for judged in edit.made if judged in ids}):
            _retire(decision_id, edit)
        elif all(source in ids for source in edit.sources):
            fitting[decision_id] = edit

    mark_replaced(own, {ids[source] for edit in fitting.values() for source in edit.sources})

    parts = recording.segments.exclude(edit=None).exclude(BY_EAR)
    made = set(parts.values_list("edit", flat=True))
    recording.segments.filter(edit__in=made - fitting.keys()).delete()
    for decision_id in sorted(fitting.keys() - made):
        edit = fitting[decision_id]
        sources = own.filter(pk__in=[ids[source] for source in edit.sources]).order_by("start_ms")
        _add_parts(decision_id, edit, list(sources))

    return made != fitting.keys()


def _retire(decision_id: int, edit: Edit) -> None:
    """From now on the file has the last word, even if it goes back to what it said before."""
    retired = msgspec.to_builtins(replace(edit, is_taken_in=True))
    Decision.objects.filter(pk=decision_id).update(detail=retired)


def _add_parts(decision_id: int, edit: Edit, sources: list[Segment]) -> None:
    first = sources[0]
    voices = Speaker.objects.filter(archive=first.recording.archive_id)

    # Half of an utterance is not what its translation says.
    translations = [source.words.translation for source in sources]
    translation = " ".join(translations) if len(edit.parts) == 1 and all(translations) else ""

    for part in edit.parts:
        speaker = voices.filter(key=part.speaker).first() or first.speaker
        tier = speaker.tiers.filter(annotation_file__recording=first.recording_id).first()
        if speaker == first.speaker:
            tier = first.tier

        segment = Segment.objects.create(
            recording_id=first.recording_id,
            subset=LABELLED,
            edit_id=decision_id,
            tier=tier or first.tier,
            speaker=speaker,
            start_ms=part.span.start,
            end_ms=part.span.end,
            channel=tier.channel if tier else None,
            digest=part.judged.digest,
            translation_digest=translation_digest(translation),
            names_person=part.names_person,
            from_draft=any(source.from_draft for source in sources),
            overlaps=any(source.overlaps for source in sources),
            has_speech=True,
            rate=speaking_rate(part.text, part.span.length),
        )
        SegmentText.objects.create(segment=segment, text=part.text, translation=translation)
