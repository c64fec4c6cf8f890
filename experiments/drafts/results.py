"""What a trial of pseudo-labels has found: the error rate against the share that was kept."""

from typing import Any

from django.db.models import Sum
from msgspec import Struct

from corpus.models import Build
from corpus.pipeline.scoring.comparing import Standing
from corpus.pipeline.scoring.rates import Rate
from experiments.drafts.models import Trial
from experiments.drafts.trials import builds_of, usable_labels
from experiments.runs.comparisons import MOST_RUNS, compare_runs
from experiments.runs.models import Material, Run


class KeptShare(Struct):
    """`cer` is the mean over languages, and `change` its difference from the row with none kept."""

    percent: int
    run_id: int | None
    state: str
    clips: int
    ms: int
    cer: Rate | None
    change: Rate | None
    languages: dict[str, Rate]


class TrialReport(Struct):
    """`labels` counts those that the shares are of. `test_clips` are common to all the runs."""

    id: int
    run_id: int
    state: str
    message: str
    is_continued: bool
    changes: dict[str, Any]
    labels: int
    test_clips: int
    shares: list[KeptShare]


def report_on(trial: Trial) -> TrialReport:
    arms = trial.arms.select_related("run__build").order_by("percent")
    runs = {0: trial.run} | {arm.percent: arm.run for arm in arms}
    clips, standings = _standings([run for run in runs.values() if run and run.finished_at])

    every = builds_of(trial)
    unfinished = [build for build in every if build.state != Build.State.DONE]
    running = [build for build in unfinished if build.state == Build.State.RUNNING]
    telling = [*running, *unfinished, *every][0]
    return TrialReport(
        id=trial.pk,
        run_id=trial.run_id,
        state=telling.state,
        message=telling.message,
        is_continued=trial.is_continued,
        changes=trial.changes,
        labels=usable_labels(trial.run).count(),
        test_clips=clips,
        shares=[_share(percent, run, standings) for percent, run in runs.items()],
    )


def _standings(finished: list[Run]) -> tuple[int, dict[int, Standing]]:
    """By run. The draws of clips are the same for all, so their differences have intervals."""
    for table in compare_runs(finished[:MOST_RUNS]):
        if table.shared and not table.test_set:
            return table.shared.clips, dict(zip(table.run_ids, table.shared.standings, strict=True))
    return 0, {}


def _share(percent: int, run: Run | None, standings: dict[int, Standing]) -> KeptShare:
    added = Material.objects.filter(run=run if percent else None, origin=Material.Origin.MACHINE)
    standing = standings.get(run.pk) if run else None
    return KeptShare(
        percent=percent,
        run_id=run.pk if run else None,
        state=run.state if run else "not started",
        **added.aggregate(clips=Sum("clips", default=0), ms=Sum("ms", default=0)),
        cer=standing.macro if standing else None,
        change=standing.difference if standing and percent else None,
        languages=standing.languages if standing else {},
    )
