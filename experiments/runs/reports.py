"""A run as the command prints it and the API answers it. Rates are shares: 0.25 is 25%."""

from datetime import datetime
from typing import Any

from django.db.models import Sum
from msgspec import Struct

from corpus.pipeline.scoring.rates import Scores
from corpus.pipeline.splits import HELD_OUT
from experiments.networks.training.progress import Point
from experiments.runs import gate
from experiments.runs.evaluations import own_scores
from experiments.runs.models import Material, Run


class RunSummary(Struct, kw_only=True):
    """Each rate is a mean over its languages, on its own test set."""

    id: int
    name: str
    task: str
    state: str
    message: str
    model: str
    is_outside: bool
    release_id: int | None
    parent_id: int | None
    languages: list[str]
    started_at: datetime
    finished_at: datetime | None
    cer_before: float | None
    cer_after: float | None
    wer_before: float | None
    wer_after: float | None


class Amount(Struct):
    split: str
    is_machine_labelled: bool
    clips: int
    ms: int


class HeldOut(Struct):
    """A session that the run took out of training itself."""

    language: str
    collection: str
    session: str
    split: str
    is_whole: bool
    clips: int


class Result(Struct):
    """`test_set` is empty for the run's own. `part` is what it measures, in a probe."""

    id: int
    test_set: str
    is_before: bool
    part: str
    notes: list[str]
    scores: Scores | None


class RunReport(RunSummary, kw_only=True):
    fingerprint: str
    seed: int | None
    settings: dict[str, Any]
    versions: dict[str, str]
    material: list[Amount]
    held_out: list[HeldOut]
    left_out: dict[str, int]
    notes: list[str]

    step: int
    steps: int | None
    best_step: int | None
    training_seconds: float
    seconds_left: float | None
    curve: list[Point]

    results: list[Result]
    why_unusable: str


def summary_of(run: Run) -> RunSummary:
    return RunSummary(**_summary(run))


def report_of(run: Run) -> RunReport:
    progress = run.progress
    complete = run.evaluations.filter(is_complete=True).order_by("test_set", "-is_before", "pk")
    return RunReport(
        **_summary(run),
        fingerprint=run.fingerprint,
        seed=run.settings.get("seed"),
        settings=settings_of(run),
        versions=run.versions,
        material=_amounts(run),
        held_out=held_out_by(run),
        left_out=run.left_out | (progress.left_out if progress else {}),
        notes=run.notes,
        step=progress.step if progress else 0,
        steps=progress.steps if progress else None,
        best_step=progress.best_step if progress else None,
        training_seconds=progress.seconds if progress else 0,
        seconds_left=progress.seconds_left if progress else None,
        curve=list(progress.curve) if progress else [],
        results=[
            Result(one.pk, one.test_set, one.is_before, one.part, one.notes, one.scores)
            for one in complete
        ],
        why_unusable=gate.why_unusable(run, task=run.task),
    )


def settings_of(run: Run) -> dict[str, Any]:
    """With what its training made of those that were left open."""
    progress, settings = run.progress, run.settings | run.decoding | run.options
    if progress:
        epochs = round(progress.epochs, 2)
        steps = settings.get("steps") or progress.steps  # a probe's progress adds up its networks
        settings |= {"epochs": epochs, "steps": steps, "batch_size": progress.batch_size}
    return dict(settings)


def held_out_by(run: Run) -> list[HeldOut]:
    own = run.material.filter(split__in=HELD_OUT).exclude(origin=Material.Origin.RELEASE)
    columns = ("language", "split", "collection", "session", "origin")
    rows = own.values_list(*columns).annotate(Sum("clips")).order_by(*columns)
    return [
        HeldOut(language, collection, session, split, origin == Material.Origin.SESSION, clips)
        for language, split, collection, session, origin, clips in rows
    ]


def _summary(run: Run) -> dict[str, Any]:
    before, after = own_scores(run, is_before=True), own_scores(run)
    stored = ("name", "task", "state", "is_outside", "release_id", "parent_id", "languages")
    return {
        **{name: getattr(run, name) for name in ("id", *stored, "started_at", "finished_at")},
        "model": run.model_name,
        "message": run.build.message if run.build else "",
        "cer_before": before and before.macro.cer.value,
        "cer_after": after and after.macro.cer.value,
        "wer_before": before and before.macro.wer.value,
        "wer_after": after and after.macro.wer.value,
    }


def _amounts(run: Run) -> list[Amount]:
    amounts: dict[tuple[str, bool], Amount] = {}
    sums = run.material.values_list("split", "origin").annotate(Sum("clips"), Sum("ms"))
    for split, origin, clips, ms in sums.order_by("-split", "-origin"):
        kind = (split, origin == Material.Origin.MACHINE)
        amount = amounts.setdefault(kind, Amount(*kind, 0, 0))
        amount.clips, amount.ms = amount.clips + clips, amount.ms + ms
    return list(amounts.values())
