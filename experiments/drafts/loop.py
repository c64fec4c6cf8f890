"""The jobs that come before drafting in the linguist's loop: a fresh release, and a model of it."""

from collections.abc import Iterator

from corpus import builds
from corpus.gates import Role, visible_to
from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import Archive, Build, Job, Release
from corpus.pipeline.errors import Refusal
from corpus.pipeline.release.recipe import Recipe
from corpus.pipeline.subsets import LABELLED
from experiments.drafts.models import Drafting
from experiments.drafts.obstacles import stock_of
from experiments.drafts.recipes import BY_DEVICE
from experiments.runs import gate, starting
from experiments.runs.models import Run
from experiments.runs.selectors import runs_for
from experiments.runs.sources import Source

_USABLE_ERROR = 0.5  # on dev. A model that was trained in another way is taken only if it is better


def bring_release(job: Job) -> Commit:
    """A build redoes only what has changed, and is the one way to learn whether anything has."""
    drafting = job.build.drafting

    def commit() -> None:
        archive = _archive_of(drafting)
        if running := builds.running_on(archive):
            _wait_for(running, job)
            wait_again(job)()
        elif archive.only:  # its main release lacks one of the two subsets that are needed
            code = drafting.language.code
            recipe = Recipe(name=f"drafts-{code}", languages=(code,))
            _wait_for(builds.start_recipe(archive, recipe, author=drafting.author), job)
        else:
            _wait_for(builds.start_build(archive), job)

    return commit


def choose_model(job: Job) -> Commit:
    if is_waiting(job):
        return wait_again(job)

    drafting, built = job.build.drafting, job.build.after
    if not built or built.state != Build.State.RELEASED or not built.release:
        if builds.running_on(_archive_of(drafting)):
            return lambda: queue.enter(job.build, 0)  # another build took over
        raise Refusal(f"The build made no release to train on. {built.message if built else ''}")

    stock = stock_of(drafting.language, visible_to(drafting.author, Role.STEWARD))
    if not stock.clips:  # better said now than after an hour of training
        raise Refusal(f"The build found no untranscribed speech to draft. {' '.join(built.notes)}")

    order = _order(drafting, built.release)
    unfinished = drafting.run if drafting.run and drafting.run.state == "running" else None
    current = unfinished or min(_current_runs(drafting, order), key=_dev_error, default=None)

    def commit() -> None:
        run = current or starting.unfinished_like(order) or starting.start_run(order)
        if run.state in ("stopped", "failed"):
            starting.resume(run)

        Drafting.objects.filter(pk=drafting.pk).update(run=run)
        _wait_for(run.build, job)

    return commit


def is_waiting(job: Job) -> bool:
    """Its job may have been sent before the build that it waits for began."""
    return bool(job.build.after and not builds.has_ended(job.build.after))


def wait_again(job: Job) -> Commit:
    return lambda: queue.enqueue(job.build, job.kind, [job.items])


def _wait_for(other: Build | None, job: Job) -> None:
    Build.objects.filter(pk=job.build_id).update(after=other)


def _archive_of(drafting: Drafting) -> Archive:
    assert drafting.archive, "only an order with an archive has these stages"
    return drafting.archive


def _order(drafting: Drafting, release: Release) -> starting.Order:
    from experiments.networks.training.machine import torch_device  # loads torch

    source, code = Source(release), drafting.language.code
    source.languages([code])  # refuses one that has no labelled clips
    seconds = sum(shard.milliseconds for shard in source.shards([code])) / 1000
    usual = BY_DEVICE[torch_device("auto")]

    runs = runs_for(drafting.author, Role.STEWARD)
    model, parent = starting.model_named(drafting.model or usual.model, runs)
    given = {} if drafting.model else usual.for_text(seconds)
    settings, decoding = starting.settings_from(given | drafting.changes)
    return starting.Order(source, model, [code], settings, decoding, parent, author=drafting.author)


def _current_runs(drafting: Drafting, order: starting.Order) -> Iterator[Run]:
    """Those that learnt from the language's text as it stands, and either well or as was asked."""
    code, release = drafting.language.code, order.source.release

    def text_in(release: Release | None) -> set[str]:
        shards = release.shards.filter(subset=LABELLED, language=code) if release else ()
        return {shard.sha256 for shard in shards}

    runs = Run.objects.filter(release__archive=drafting.archive, is_private=False)
    runs = runs.exclude(finished_at=None).select_related("release").order_by("-pk")

    wanted = text_in(release)
    for run in runs:
        is_current = code in run.languages and text_in(run.release) == wanted
        is_welcome = not (drafting.model or drafting.changes) and _dev_error(run) < _USABLE_ERROR
        if is_current and (is_welcome or _follows(run, order)) and not gate.why_unusable(run):
            yield run


def _follows(run: Run, order: starting.Order) -> bool:
    is_same_start = run.parent == order.parent and (run.is_continued or run.model == order.model)
    settings = starting.settings_from(run.settings | run.decoding)
    return is_same_start and settings == (order.settings, order.decoding)


def _dev_error(run: Run) -> float:
    best = run.progress.best_error if run.progress else None
    return float("inf") if best is None else best
