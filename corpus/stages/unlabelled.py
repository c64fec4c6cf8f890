"""Turn the turns of untranscribed recordings into single-speaker segments."""

from django.db.models import F, Q

from corpus import algorithms, turns
from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import Build, Job, Recording, Speaker
from corpus.pipeline.diarization.clips import Piece, single_speaker_clips
from corpus.pipeline.diarization.turns import speaker_label
from corpus.pipeline.digests import digest
from corpus.pipeline.reasons import Reason
from corpus.pipeline.segments import content_digest
from corpus.pipeline.spans import Span
from corpus.pipeline.subsets import LABELLED
from corpus.rows import overwrite, upsert
from corpus.segments import service
from corpus.segments.service import NewSegment
from corpus.segments.transcribed import BY_EAR
from corpus.sources import Fault, audio_of, noting

_BATCH_MS = 30 * 60_000
_MARGIN_MS = 200  # annotations often clip the speech that they transcribe
_DROPPED = {"overlap": Reason.OVERLAP, "too_short": Reason.TOO_SHORT}


def plan(job: Job) -> Commit:
    build = job.build
    diarized = turns.for_unlabelled(build).filter(turns__audio=F("file__digest"))
    columns = ("pk", "duration_ms", "turns__inputs", "clipped")
    stale = [
        (pk, duration_ms)
        for pk, duration_ms, turns_inputs, clipped in diarized.values_list(*columns)
        if clipped != _inputs(turns_inputs, build)
    ]

    # These have clips from a setting that is now off.
    unwanted = build.archive.recordings.filter(exclusion="").exclude(
        Q(clipped="") | Q(pk__in=diarized)
    )
    ids = list(unwanted.values_list("pk", flat=True))

    def commit() -> None:
        for some in queue.batched(((pk, 0) for pk in ids), 0):
            Recording.objects.filter(pk__in=some).update(clipped="")
            service.replace_unlabelled(dict.fromkeys(some, ()))
        queue.enqueue(build, "clip", queue.batched(stale, _BATCH_MS))

    return commit


def clip(job: Job) -> Commit:
    build = job.build
    recordings = Recording.objects.filter(pk__in=job.items).select_related("file__archive", "turns")

    found: dict[Recording, list[tuple[Piece, str]]] = {}
    faults: list[Fault] = []
    for recording in recordings:
        with noting(recording.file, faults):
            found[recording] = _pieces(recording, build)
            recording.clipped = _inputs(recording.turns.inputs, build)

    def commit() -> None:
        overwrite(list(found), ["clipped"])
        service.replace_unlabelled({one.pk: _segments(one, own) for one, own in found.items()})
        Fault.save_all(faults)

    return commit


def _inputs(turns_inputs: str, build: Build) -> str:
    return digest(algorithms.CLIPS, turns_inputs, build.settings.clips)


def _pieces(recording: Recording, build: Build) -> list[tuple[Piece, str]]:
    """Each with the fault that leaves it out, if any."""
    from corpus.pipeline.audio.voice import has_speech, speech_spans  # loads onnxruntime

    settings = build.settings
    in_files = recording.segments.filter(subset=LABELLED).exclude(BY_EAR)
    annotated = in_files.values_list("start_ms", "end_ms")
    avoid = [Span(start - _MARGIN_MS, end + _MARGIN_MS) for start, end in annotated]
    avoid += map(Span._make, recording.removed)

    with audio_of(recording.file) as source:
        pieces = single_speaker_clips(
            recording.turns.diarization.turns,
            lambda span: speech_spans(source, span, settings.audio),
            settings.clips,
            avoid,
        )
        kept = [piece for piece in pieces if not piece.dropped]
        heard = has_speech(source, [one.span for one in kept], [None] * len(kept), settings.audio)

    silent = {piece for piece, answer in zip(kept, heard, strict=True) if not answer}
    return [
        (piece, Reason.SILENCE if piece in silent else _DROPPED.get(piece.dropped, ""))
        for piece in pieces
    ]


def _segments(recording: Recording, pieces: list[tuple[Piece, str]]) -> list[NewSegment]:
    """A voice found by diarization is nobody in particular, and stays within its recording."""
    speakers = {}
    for number in sorted({piece.speaker for piece, _ in pieces}):
        key = digest("voice", recording.key, number)[:16]
        speakers[number] = Speaker(
            archive_id=recording.archive_id,
            key=key,
            identity=f"voice {key}",
            name=speaker_label(number),
            public_name=Speaker.pseudonym(key),
            is_linked=recording.turns.diarization.linked,
        )
    keys = [speaker.key for speaker in speakers.values()]
    stored = Speaker.objects.filter(archive=recording.archive_id, key__in=keys)
    upsert(stored, list(speakers.values()), match=["key"])

    return [
        NewSegment(
            span=piece.span,
            speaker_id=speakers[piece.speaker].pk,
            digest=content_digest("", names_person=False),
            fault=fault,
            overlaps=piece.overlap_ms > 0,
        )
        for piece, fault in pieces
    ]
