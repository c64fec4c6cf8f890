"""A recording's drafts as an ELAN file, with what people have transcribed on tiers apart."""

from collections import defaultdict
from itertools import count
from pathlib import Path, PurePosixPath

from django.db.models import QuerySet
from django.utils import timezone

from corpus.models import Recording
from corpus.pipeline.annotations.new_eaf import TRANSCRIPTION, NewTier, new_eaf
from corpus.pipeline.errors import Refusal, writing
from corpus.pipeline.reasons import Reason
from corpus.pipeline.spans import Span
from corpus.pipeline.subsets import LABELLED
from corpus.pipeline.tiers.drafted import CORRECTED, MACHINE
from corpus.segments.transcribed import BY_EAR
from experiments.drafts.selectors import with_drafts
from review.working_copies import ElanFile

_PLACE = ("speaker__name", "start_ms", "end_ms")
_TYPES = {MACHINE: MACHINE, CORRECTED: CORRECTED, "tx": TRANSCRIPTION}  # by a tier's name

Lines = dict[tuple[str, str], list[tuple[Span, str]]]  # by speaker and kind of tier


def has_lines(recording: Recording) -> bool:
    typed = recording.segments.filter(BY_EAR, subset=LABELLED, fault="")
    return typed.exists() or with_drafts(recording.segments.all()).exists()


def drafts_file(recording: Recording) -> ElanFile:
    if not (lines := _lines(recording)):
        raise Refusal("It has no drafts, and nothing has been transcribed here.")

    tiers = [
        NewTier(f"{kind}@{speaker}", speaker, _TYPES[kind], own)
        for (speaker, kind), own in sorted(lines.items())
    ]
    is_video = (recording.file.facts or {}).get("is_video", False)
    return ElanFile(
        _name(recording), new_eaf(tiers, recording.file.place, is_video, timezone.now())
    )


def write_files(recordings: QuerySet[Recording], out: Path) -> list[Path]:
    """Each lies in `out` as its recording does in its archive."""
    written = []
    for recording in recordings.select_related("file__archive").order_by("pk"):
        if not _lines(recording):  # all its drafts have been rejected
            continue

        name, content = drafts_file(recording)
        path = (out / recording.file.path).with_name(name)
        if path in written:  # by a namesake in another archive or format
            path = path.with_stem(f"{path.stem}_{recording.pk}")
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        written.append(path)
    return written


def _lines(recording: Recording) -> Lines:
    kept = recording.segments.exclude(reason=Reason.REJECTED).order_by("start_ms")
    lines: Lines = defaultdict(list)
    for speaker, start, end, text in with_drafts(kept, text="text").values_list(*_PLACE, "text"):
        lines[speaker or "Unnamed", MACHINE].append((Span(start, end), text))
        lines.setdefault((speaker or "Unnamed", CORRECTED), [])  # to correct them on, in ELAN

    typed = kept.filter(BY_EAR, subset=LABELLED, fault="")
    for speaker, start, end, text, from_draft in typed.values_list(
        *_PLACE, "words__text", "from_draft"
    ):
        lines[speaker or "Unnamed", CORRECTED if from_draft else "tx"].append(
            (Span(start, end), text)
        )
    return lines


def _name(recording: Recording) -> str:
    """Saved beside the recording, it must not replace a file that someone has worked on."""
    paths = recording.annotation_files.values_list("file__path", flat=True)
    taken = {PurePosixPath(path).name.lower() for path in paths}
    stem = PurePosixPath(recording.file.path).stem
    names = (f"{stem}_drafts{f'_{number}' if number > 1 else ''}.eaf" for number in count(1))
    return next(name for name in names if name.lower() not in taken)
