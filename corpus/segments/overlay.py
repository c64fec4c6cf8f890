"""Laying people's edits over the segments that a recording's files yield."""

from corpus.models import Recording, Segment, SegmentText, Speaker
from corpus.pipeline.edits import Edit, latest
from corpus.pipeline.reasons import Reason
from corpus.pipeline.subsets import LABELLED
from corpus.pipeline.text import fold
from corpus.rows import by_ids


def lay_over(recording: Recording, edits: dict[int, Edit]) -> None:
    """A replaced segment keeps its row, so that an undo or a download can find it again."""
    standing = latest(edits)
    starts = {source.span.start for edit in standing.values() for source in edit.sources}
    own = recording.segments.filter(edit=None, fault__in=["", Reason.REPLACED])
    places = own.values_list("pk", "start_ms", "end_ms", "digest", "fault")
    rows = [row for row in places if row[1] in starts or row[4]]
    ids = {((start, end), digest): pk for pk, start, end, digest, _ in rows}

    fitting = {pk: edit for pk, edit in standing.items() if all(one in ids for one in edit.sources)}
    replaced = {ids[source] for edit in fitting.values() for source in edit.sources}
    were_replaced = {pk for pk, *_, fault in rows if fault}
    for fault, changed in [
        (Reason.REPLACED, replaced - were_replaced),
        ("", were_replaced - replaced),
    ]:
        for some in by_ids(own, changed):
            some.update(fault=fault)

    made = set(recording.segments.exclude(edit=None).values_list("edit", flat=True))
    recording.segments.filter(edit__in=made - fitting.keys()).delete()
    for decision_id in sorted(fitting.keys() - made):
        edit = fitting[decision_id]
        _add_parts(decision_id, edit, list(own.filter(pk__in=[ids[one] for one in edit.sources])))

    if made != fitting.keys():
        Recording.objects.filter(pk=recording.pk).update(measured="")


def _add_parts(decision_id: int, edit: Edit, sources: list[Segment]) -> None:
    first = min(sources, key=lambda source: source.span)
    voices = Speaker.objects.filter(archive=first.recording.archive_id)

    for part in edit.parts:
        speaker = voices.filter(key=part.speaker).first() or first.speaker
        tier = speaker.tiers.filter(annotation_file__recording=first.recording_id).first()
        if speaker == first.speaker:
            tier = first.tier

        segment = Segment.objects.create(
            recording_id=first.recording_id,
            subset=first.subset,
            edit_id=decision_id,
            tier=tier or first.tier,
            speaker=speaker,
            start_ms=part.span.start,
            end_ms=part.span.end,
            channel=tier.channel if tier else None,
            digest=part.judged.digest,
            names_person=False,
            overlaps=any(source.overlaps for source in sources),
            has_speech=True,
        )
        if first.subset == LABELLED:
            SegmentText.objects.create(
                segment=segment,
                text=part.text,
                folded=fold(part.text),
                translation=part.translation,
            )
