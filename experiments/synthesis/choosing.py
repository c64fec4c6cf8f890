"""Which of a release's clips synthesis reads, and in which split."""

from collections.abc import Sequence

from corpus.pipeline.errors import Refusal
from corpus.pipeline.licences import Purpose
from corpus.pipeline.reasons import Reason
from corpus.pipeline.splits import TEST, TRAIN
from experiments.runs.choosing import Choice, Origin, choose
from experiments.runs.models import Run
from experiments.runs.sources import Source
from experiments.synthesis.models import Placement


def for_run(run: Run, source: Source) -> Choice:
    """A parent that only gives labels has no say, so that runs with and without them compare."""
    parent = run.parent if run.is_continued else None
    return (tested if run.is_outside else divided)(source, run.languages, parent)


def tested(source: Source, languages: Sequence[str], parent: Run | None = None) -> Choice:
    choice = divided(source, languages, parent, is_only_tested=True)
    choice.clips = [pair for pair in choice.clips if pair[0].split == TEST]
    return choice


def divided(
    source: Source,
    languages: Sequence[str],
    parent: Run | None = None,
    is_only_tested: bool = False,
) -> Choice:
    """Of the clips that have permission for synthesis. Each session stays where it is first put."""
    settled = dict(Placement.objects.values_list("recording_key", "split"))
    try:
        choice = choose(source, languages, parent, is_only_tested, Purpose.SYNTHESIS, settled)
    except Refusal as refusal:
        if Reason.NO_SYNTHESIS.label in str(refusal):
            raise Refusal(f"{refusal} {Reason.NO_SYNTHESIS.advice}") from refusal
        raise

    new = {
        clip.recording: clip.split if origin == Origin.SESSION else TRAIN
        for clip, origin in choice.clips
        if origin != Origin.RELEASE and clip.recording not in settled
    }
    rows = [Placement(recording_key=key, split=split) for key, split in new.items()]
    Placement.objects.bulk_create(rows, batch_size=500, ignore_conflicts=True)
    return choice
