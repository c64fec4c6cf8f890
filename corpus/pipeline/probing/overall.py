"""The overall score, which places an encoder between the filterbank, at 0, and the best."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from corpus.pipeline.probing.tasks import MEASURES, TASKS

Results = Mapping[str, float]  # by the measure's name


def best_of(results: Sequence[Results]) -> dict[str, float]:
    """For each measure that they all have."""
    return {
        one.name: (max if one.is_accuracy else min)(own[one.name] for own in results)
        for one in MEASURES
        if all(one.name in own for own in results)
    }


def with_a_scale(filterbank: Results, best: Results) -> list[str]:
    """The measures on which something beats the filterbank. On others, the score divides by 0."""
    return [name for name, value in best.items() if value != filterbank[name]]


def overall_score(model: Results, filterbank: Results, best: Results) -> float | None:
    """1000 times the mean over tasks, each the mean over its measures. None if none has a scale."""
    shares = {
        name: (model[name] - filterbank[name]) / (best[name] - filterbank[name])
        for name in with_a_scale(filterbank, best)
    }
    by_task = [
        [shares[one.name] for one in MEASURES if one.task == task and one.name in shares]
        for task in TASKS
    ]
    return 1000 * fmean(fmean(own) for own in by_task if own) if shares else None
