"""Score the transcripts that the archive's model has not scored yet."""

from typing import TYPE_CHECKING

from django.db.models import QuerySet

from corpus.jobs import queue, stretches
from corpus.jobs.kinds import Commit
from corpus.models import Build, Job, Recording, Segment
from corpus.pipeline.alignment.scores import LineScore, is_judgeable, score_line
from corpus.pipeline.digests import digest
from corpus.pipeline.reasons import Reason
from corpus.pipeline.spans import Span
from corpus.pipeline.subsets import LABELLED
from corpus.releasing.orders import recipe_of
from corpus.rows import by_ids, insert
from corpus.sources import Fault, noting
from corpus.stages import set_aside
from experiments.alignment import aligner_of
from experiments.alignment.choice import require_runnable
from experiments.alignment.hearing import checkpoint_of, heard, listener_of
from experiments.alignment.models import Score

if TYPE_CHECKING:
    from experiments.networks.listening import Listener

_VERSION = 1  # raise it when the same text and sound give another score
_BATCH_MS = 5 * 60_000

give_up = set_aside.stretch


def written(build: Build) -> QuerySet[Segment]:
    """A line that an edit replaced is among them, since an undo brings it back."""
    return Segment.objects.filter(
        recording__archive=build.archive_id,
        recording__exclusion="",
        recording__file__fault="",
        subset=LABELLED,
        fault__in=["", Reason.REPLACED],
    )


def plan(job: Job) -> Commit:
    build = job.build
    require_runnable(build.archive, recipe_of(build), build.settings)
    if not aligner_of(build):
        return lambda: None

    weighted = stretches.weighed(_unscored(build), stretches.LENGTH_MS)
    return lambda: queue.enqueue(build, "align", queue.batched(weighted, _BATCH_MS))


def align(job: Job) -> Commit:
    listener, unscored = listener_of(job), _unscored(job.build)
    recordings = Recording.objects.select_related("file__archive").defer("fields")

    scores: dict[int, LineScore] = {}
    faults: list[Fault] = []
    for done, (recording_id, stretch) in enumerate(job.items):
        lines = stretches.starting_in(unscored, recording_id, stretch)
        recording = recordings.get(pk=recording_id)
        with noting(recording.file, faults):
            scores |= _scores(job, listener, recording, lines)
        queue.report(job, done + 1, len(job.items))

    inputs = _inputs(job.build)

    def commit() -> None:
        present: list[int] = []  # an undo or a removal may have taken some away
        for some in by_ids(Segment.objects.all(), scores):
            Score.objects.filter(segment__in=some).delete()
            present += some.values_list("pk", flat=True)

        rows = [(pk, inputs, *scores[pk]) for pk in sorted(present)]
        insert(Score, ("segment", "inputs", *LineScore._fields), rows)
        Fault.save_all(faults)

    return commit


def _scores(
    job: Job, listener: "Listener", recording: Recording, lines: QuerySet[Segment]
) -> dict[int, LineScore]:
    """Rivals come from the files' own lines, so that an edit changes no other line's score."""
    originals = written(job.build).filter(recording=recording, edit=None)
    texts = originals.order_by("start_ms", "digest").values_list("words__text", flat=True)
    spellings = map(listener.speller.spell, texts)
    others = [one.tokens for one in spellings if is_judgeable(one)]

    scores = {}
    columns = ("pk", "start_ms", "end_ms", "channel", "words__text")
    for pk, start, end, channel, text in lines.order_by("start_ms").values_list(*columns):
        emissions = heard(listener, recording.file, Span(start, end), channel)
        scores[pk] = score_line(emissions, listener.speller.spell(text), others)
    return scores


def _unscored(build: Build) -> QuerySet[Segment]:
    return written(build).exclude(score__inputs=_inputs(build))


def _inputs(build: Build) -> str:
    """A change of a recording's sound or text gives it new segments, which have no scores."""
    return digest(_VERSION, checkpoint_of(build).identity)
