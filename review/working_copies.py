"""What someone with a role takes away to work on: a stretch of audio, or an ELAN file."""

from pathlib import PurePosixPath
from typing import NamedTuple

from corpus import playback, turns
from corpus.corrected import as_corrected_eaf
from corpus.models import AnnotationFile, Recording
from corpus.pipeline.errors import Refusal
from corpus.pipeline.spans import Span
from corpus.statistics.scope import BadFilter

MAX_STRETCH_MS = playback.MAX_MS + 60_000  # with some context round the longest clip


class ElanFile(NamedTuple):
    name: str
    content: bytes


def stretch_of(recording: Recording, start_ms: int, end_ms: int) -> Span:
    span = Span(start_ms, min(end_ms, recording.duration_ms))
    if not 0 < span.length <= MAX_STRETCH_MS:
        raise BadFilter(f"end: The stretch is empty, or longer than {MAX_STRETCH_MS:,} ms.")
    return span


def turns_file(recording: Recording) -> ElanFile:
    if not turns.has_turns(recording):
        raise Refusal("Its turns have not been found yet.")

    # Saved beside the recording, it must not replace a transcript that is there already.
    ending = "_turns.eaf" if recording.annotation_files.exists() else ".eaf"
    return ElanFile(PurePosixPath(recording.file.path).stem + ending, turns.as_eaf(recording))


def corrected_file(annotated: AnnotationFile) -> ElanFile:
    return ElanFile(PurePosixPath(annotated.file.path).name, as_corrected_eaf(annotated))
