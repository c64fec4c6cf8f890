"""An outside test set may have been made from the archive, so a removal looks through its lines."""

from collections.abc import Callable
from pathlib import PurePosixPath

from django.db.models import QuerySet

from corpus.pipeline.release.paths import CLIP_ID
from corpus.pipeline.scoring.errors import comparable
from corpus.removal.extent import Extent
from experiments.runs import evaluations
from experiments.runs.models import Evaluation, Line, Run

_LEAST_CHARACTERS = 15  # anyone might say a shorter line


def is_removed_file(path: str, is_gone: Callable[[str], bool]) -> bool:
    """Every format names a clip's file by its id, and a pack's in the same way."""
    found = CLIP_ID.match(PurePosixPath(path).name)
    return bool(found and is_gone(found[0]))


def forget_clips(is_gone: Callable[[str], bool]) -> list[Run]:
    """Returns the runs that had any."""
    sources = _lines().values_list("pk", "source").iterator()
    return _delete([pk for pk, source in sources if is_removed_file(source, is_gone)])


def forget_texts(extent: Extent) -> None:
    """Call it while the segments are still there."""
    if not _lines().exists():
        return

    removed = {
        words
        for recording in extent.recordings
        for text in extent.segments_of(recording).values_list("words__text", flat=True)
        if len(words := comparable(text or "")) >= _LEAST_CHARACTERS
    }
    references = _lines().values_list("pk", "reference").iterator()
    _delete([pk for pk, reference in references if comparable(reference) in removed])


def _lines() -> QuerySet[Line]:
    return Line.objects.filter(recording_key="")


def _delete(ids: list[int]) -> list[Run]:
    lines = Line.objects.filter(pk__in=ids)
    tests = list(Evaluation.objects.filter(pk__in=lines.values("evaluation")))
    lines.delete()

    for evaluation in tests:
        if evaluation.is_complete:
            evaluations.completing(evaluation, [])()
    return list({evaluation.run for evaluation in tests})
