"""The jobs that add a recogniser's pseudo-labels to a synthesiser's clips, if it was given one."""

from corpus.jobs.kinds import Commit
from corpus.models import Job
from corpus.pipeline.release.recipe import recipe_from
from corpus.releasing.sieve import Sieve
from corpus.releasing.withholding import NO_VERDICT
from experiments.drafts.labelling import add_surest, plan_labels_from
from experiments.runs import gate
from experiments.runs.clips import Clip
from experiments.runs.preparing import run_of
from experiments.runs.sources import Source


def plan(job: Job) -> Commit:
    run = run_of(job)
    if not run.parent or run.is_continued:
        return lambda: None

    gate.require_usable(run.parent)
    return plan_labels_from(job, Source.of(run.parent), "add-voice-labels")


def add(job: Job) -> Commit:
    """Only of clips that pass the limits of the run's own release, as this home measured them."""
    run = run_of(job)
    assert run.parent
    clean = Sieve(recipe_from(Source.of(run).manifest.recipe)).segments()

    def sift(source: Source, clips: list[Clip]) -> list[Clip]:
        terms = gate.Gate(source.release, run.is_private, run.kind.needs)
        own = clean.filter(recording__key__in={clip.recording for clip in clips})
        places = set(own.values_list("recording__key", "start_ms", "end_ms"))
        return [
            clip
            for clip in clips
            if (clip.recording, *clip.span) in places
            and not terms.bar_by_terms(clip, source.manifest)
            and terms.bar(clip.id) not in NO_VERDICT  # which a run heeds only in its own archive
        ]

    return add_surest(job, run.parent, run.options["label_percent"], sift)
