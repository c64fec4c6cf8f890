"""Set each line's score against the others of its language, and hold back the outliers."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from django.db.models import Count, Max, Q, QuerySet

from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import Build, Job, Segment
from corpus.pipeline.alignment import outliers
from corpus.pipeline.alignment.outliers import Figures
from corpus.pipeline.alignment.settings import AlignmentSettings
from corpus.pipeline.checks.found.alignment import MISFIT
from corpus.pipeline.digests import digest
from corpus.segments.findings import record_findings
from corpus.segments.ranks import record_ranks
from experiments.alignment import aligner_of
from experiments.alignment.models import Ranking, Score
from experiments.alignment.scoring import written

_VERSION = 1  # raise it when the same scores give other ranks or findings
_BATCH_LINES = 10_000

Group = tuple[int | None, int | None]  # a language, or for want of one a collection


@dataclass
class _Outcome:
    ranks: dict[int, int] = field(default_factory=dict)
    found: dict[tuple[int, str], dict[str, Any]] = field(default_factory=dict)
    rankings: list[Ranking] = field(default_factory=list)


class _Language:
    """What is usual in the lines as their files have them, whatever people have decided since."""

    def __init__(self, lines: QuerySet[Segment], settings: AlignmentSettings) -> None:
        self.settings = settings
        originals = lines.filter(edit=None, score__tokens__gt=0)
        figures = originals.values_list("score__fit", "score__tokens", "score__worst_frames")
        fits, lengths, worst = np.array(list(figures), float).reshape(-1, 3).T

        self.norm = outliers.norm_of(fits, lengths)
        self._population = np.sort(self._standings(fits, lengths, worst))

    def ranks(self, fits: Figures, lengths: Figures, worst: Figures) -> list[int]:
        own = self._standings(fits, lengths, worst)
        return list(outliers.ranks_among(self._population, own).tolist())

    def _standings(self, fits: Figures, lengths: Figures, worst: Figures) -> Figures:
        is_by_fit = self.settings.rank_by == "fit"
        return outliers.standings(fits, lengths, self.norm) if is_by_fit else worst


def plan(job: Job) -> Commit:
    build = job.build
    stored = Ranking.objects.filter(recording__archive=build.archive_id)
    before = dict(stored.values_list("recording", "inputs"))

    batches: list[list[Any]] = []
    for group, inputs, sizes in _groups(build) if aligner_of(build) else ():
        stale = [(pk, size) for pk, size in sizes.items() if before.pop(pk, None) != inputs]
        batches += ([[group, inputs, ids]] for ids in queue.batched(stale, _BATCH_LINES))

    # These have no scores now, or the checks are off.
    batches += ([[None, "", ids]] for ids in queue.batched(((pk, 1) for pk in before), 100))
    return lambda: queue.enqueue(build, "rank", batches)


def rank(job: Job) -> Commit:
    [[group, inputs, recording_ids]] = job.items
    outcome = _Outcome()
    if group:
        lines = _scored(job.build).filter(_within(*group))
        language = _Language(lines, job.build.settings.alignment)
        for recording_id in recording_ids:
            own = Score.objects.filter(segment__in=lines.filter(recording=recording_id))
            scores = list(own.order_by("pk"))
            ranking = Ranking(recording_id=recording_id, inputs=inputs, lines=len(scores))
            ranking.unjudged = len(scores) - _judge(scores, language, outcome)
            outcome.rankings.append(ranking)

    def commit() -> None:
        Ranking.objects.filter(recording__in=recording_ids).delete()
        Ranking.objects.bulk_create(outcome.rankings)
        record_ranks(recording_ids, outcome.ranks)
        record_findings(recording_ids, [MISFIT.name], outcome.found)

    return commit


def _judge(scores: list[Score], language: _Language, outcome: _Outcome) -> int:
    """Adds one recording's lines to `outcome`. Returns how many of them could have been held."""
    scores = [one for one in scores if one.tokens]
    figures = [(one.fit, one.tokens, one.worst_frames) for one in scores]
    fits, lengths, worst = np.array(figures, float).reshape(-1, 3).T

    ranks = language.ranks(fits, lengths, worst)
    outcome.ranks.update(zip((one.segment_id for one in scores), ranks, strict=True))
    if not (norm := language.norm):
        return 0

    bars, usual = norm.bars(lengths, language.settings), norm.usual(lengths)
    is_held, is_doubtful = outliers.held_back(fits, bars)
    for index in np.flatnonzero(is_held):
        score = scores[index]
        worst_span = {"start": score.worst_start_ms, "end": score.worst_end_ms}
        outcome.found[score.segment_id, MISFIT.name] = {
            "fit": score.fit,
            "usual": round(float(usual[index]), 1),
            "worst": worst_span if score.worst_end_ms else None,
            "whole_recording": is_doubtful,
        }
    return int(np.count_nonzero(np.isfinite(bars) | is_held))


def _groups(build: Build) -> Iterator[tuple[Group, str, dict[int, int]]]:
    """Each with a digest of all that its ranks depend on, and its recordings' numbers of lines."""
    places = ("recording", "recording__language", "recording__session__collection")
    sums = _scored(build).values_list(*places).annotate(Count("pk"), Max("score"))

    states: dict[Group, list[tuple[int, int, int]]] = defaultdict(list)
    for recording_id, language, collection, count, last in sums.order_by("recording"):
        states[language, None if language else collection].append((recording_id, count, last))

    for group, own in states.items():
        inputs = digest(_VERSION, own, build.settings.alignment)
        yield group, inputs, {recording_id: count for recording_id, count, _ in own}


def _within(language: int | None, collection: int | None) -> Q:
    if language:
        return Q(recording__language=language)
    return Q(recording__language=None, recording__session__collection=collection)


def _scored(build: Build) -> QuerySet[Segment]:
    return written(build).filter(score__isnull=False)
