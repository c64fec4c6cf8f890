"""Runs side by side: by language on their own test clips, and across test sets."""

from collections.abc import Sequence

from msgspec import Struct

from corpus.pipeline.errors import Refusal
from corpus.pipeline.scoring.comparing import Comparison, compare
from experiments.runs.evaluations import scored
from experiments.runs.models import Evaluation, Run
from experiments.runs.tasks import ASR

MOST_RUNS = 12


class OnTestSet(Struct):
    """`test_set` is empty for their own. The standings are in the order of `run_ids`."""

    test_set: str
    run_ids: list[int]
    clips_of_each: list[int]
    shared: Comparison | None


def compare_runs(runs: Sequence[Run]) -> list[OnTestSet]:
    """On each test set, those that were tested on it."""
    runs = list(dict.fromkeys(runs))
    if not 0 < len(runs) <= MOST_RUNS:
        raise Refusal(f"Choose from 1 to {MOST_RUNS} runs to compare.")
    if others := [run for run in runs if run.task != ASR]:
        raise Refusal(f"Run {others[0].pk} is {others[0].kind.product}, not a recogniser.")

    tested = Evaluation.objects.filter(run__in=runs, is_before=False, is_complete=True)
    found = {(one.test_set, one.run_id): one for one in tested.defer("summary")}
    if unscored := [run for run in runs if run.pk not in {pk for _, pk in found}]:
        raise Refusal(f"Run {unscored[0].pk} has no scores yet.")

    tables = []
    for name in sorted({name for name, _ in found}):
        ids = [run.pk for run in runs if (name, run.pk) in found]
        lines = [scored(found[name, pk]) for pk in ids]
        tables.append(OnTestSet(name, ids, list(map(len, lines)), compare(lines)))
    return tables
