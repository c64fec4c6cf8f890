"""Probes side by side. Only those with the same clips and settings share a table and a scale."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import QuerySet, Sum, prefetch_related_objects
from msgspec import Struct
from msgspec.structs import asdict

from corpus.pipeline.digests import digest
from corpus.pipeline.probing.overall import Results, best_of, overall_score, with_a_scale
from corpus.pipeline.probing.settings import FILTERBANK, TRAINING, ProbeSettings, size_of
from corpus.pipeline.probing.tasks import MEASURES, TASKS, Measure
from corpus.pipeline.scoring.rates import Rate
from corpus.pipeline.training.settings import OF_THE_MACHINE
from experiments.probing import PROBE
from experiments.runs.models import Material, Run

_NO_BASELINE = (
    "There is no overall score until a filterbank probe on these very clips has finished. If none "
    "is under way, ask for this probe again."
)
_ALONE = "The best encoder sets the scale, so one alone scores 1000. Probe more to compare them."


class ProbeResult(Struct):
    """A CER or an accuracy, as a share and as a mean over languages."""

    result_id: int
    rate: Rate
    languages: dict[str, Rate]


class ProbeRow(Struct):
    """`results` go by the measure's name. The filterbank's `score` is 0, and the best is 1000."""

    run_id: int
    encoder: str
    results: dict[str, ProbeResult]
    score: float | None = None


class ProbeTable(Struct):
    """`scored_on` are those of its `measures` that the overall score is made of.

    `settings` are those that differ from the benchmark's.
    """

    release_id: int | None
    size: str
    languages: list[str]
    settings: dict[str, Any]
    measures: list[str]
    scored_on: list[str]
    rows: list[ProbeRow]
    notes: list[str]


def comparable_groups(runs: QuerySet[Run]) -> list[list[Run]]:
    """Of the finished probes among them, the latest first. A withdrawn one sets no scale."""
    probes = runs.filter(task=PROBE, withdrawn_at=None).exclude(finished_at=None)
    found = list(probes.defer("training", "terms", "files").order_by("-pk"))
    amounts = amounts_of(probes)

    groups = defaultdict(list)
    for run in found:
        method = run.settings | run.options | dict.fromkeys((*OF_THE_MACHINE, "weights"))
        groups[digest(run.fingerprint, method, sorted(amounts[run.pk].items()))].append(run)
    return list(groups.values())


def table_with(run: Run, runs: QuerySet[Run]) -> ProbeTable | None:
    """None unless it is a finished probe that has not been withdrawn."""
    groups = comparable_groups(runs.filter(fingerprint=run.fingerprint))
    return next((table_of(group) for group in groups if run in group), None)


def amounts_of(runs: Iterable[Run]) -> dict[int, dict[tuple[str, str], int]]:
    """By run, its milliseconds in each language and split, which tell one draw from another."""
    rows = Material.objects.filter(run__in=runs).values_list("run", "language", "split")
    amounts: dict[int, dict[tuple[str, str], int]] = defaultdict(dict)
    for pk, language, split, ms in rows.annotate(Sum("ms")):
        amounts[pk][language, split] = ms
    return amounts


def table_of(group: Sequence[Run]) -> ProbeTable:
    prefetch_related_objects(group, "evaluations")
    rows = [ProbeRow(run.pk, encoder_name(run), results_of(run)) for run in group]
    values = [{name: one.rate.value for name, one in row.results.items()} for row in rows]
    baselines = [own for run, own in zip(group, values, strict=True) if run.model == FILTERBANK]
    encoders = [own for run, own in zip(group, values, strict=True) if run.model != FILTERBANK]

    # An earlier filterbank that did a hair better would set a scale of almost nothing.
    best = best_of([*encoders, *baselines[:1]])
    if baselines:
        for row, own in zip(rows, values, strict=True):
            row.score = overall_score(own, baselines[0], best)

    scored_on = with_a_scale(baselines[0], best) if baselines else []
    notes = _notes(best, scored_on, len(encoders)) if baselines else [_NO_BASELINE]
    return ProbeTable(
        release_id=group[0].release_id,
        size=size_of(group[0].options["minutes"]),
        languages=sorted({code for one in rows[0].results.values() for code in one.languages}),
        settings=_unusual_settings(group[0]),
        measures=list(best),
        scored_on=scored_on,
        rows=sorted(rows, key=lambda row: -(row.score or 0)),
        notes=[*group[0].notes, *notes],
    )


def measures_in(names: Iterable[str]) -> list[Measure]:
    return [one for one in MEASURES if one.name in set(names)]


def encoder_name(run: Run) -> str:
    return f"{run.model_name}, as run {run.parent_id} left it" if run.parent_id else run.model_name


def results_of(run: Run) -> dict[str, ProbeResult]:
    tests = {one.part: one for one in run.evaluations.all() if one.is_complete}
    results = {}
    for measure in MEASURES:
        if (test := tests.get(measure.part)) and test.scores:
            languages = {one.name: _rate(one.cer, measure) for one in test.scores.languages}
            macro = _rate(test.scores.macro.cer, measure)
            results[measure.name] = ProbeResult(test.pk, macro, languages)
    return results


def _unusual_settings(run: Run) -> dict[str, Any]:
    usual, own = asdict(TRAINING) | asdict(ProbeSettings()), run.settings | run.options
    names = [name for name in usual if name not in OF_THE_MACHINE]
    return {name: own[name] for name in names if own.get(name, usual[name]) != usual[name]}


def _rate(errors: Rate, measure: Measure) -> Rate:
    if measure.is_accuracy:
        return Rate(1 - errors.value, 1 - errors.high, 1 - errors.low)
    return errors


def _notes(best: Results, scored_on: list[str], encoders: int) -> list[str]:
    if not best:
        return ["Its test clips have all been removed."]
    if not encoders:
        return ["This is the baseline alone. Probe an encoder to have an overall score."]
    if not scored_on:
        return ["No encoder beats the filterbank, so there is no scale for an overall score."]

    notes = [_ALONE] if encoders == 1 else []
    if unscaled := [one.title for one in measures_in(best) if one.name not in scored_on]:
        notes.append(f"Not in the score, as nothing beats the filterbank: {', '.join(unscaled)}.")
    if (tasks := len({one.task for one in measures_in(scored_on)})) < len(TASKS):
        notes.append(f"The score is over {tasks} of the {len(TASKS)} tasks.")
    return notes
