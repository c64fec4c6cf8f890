"""Set each line's score against the others of its language, and hold back the outliers."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec
import numpy as np
from django.db.models import Count, Max, Q, QuerySet

from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import Build, Job, Segment
from corpus.models.segments import unindexed
from corpus.pipeline.alignment import outliers
from corpus.pipeline.alignment.outliers import Figures, Norm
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


@dataclass(frozen=True)
class _Language:
    """What is usual in the lines as their files have them, whatever people have decided since."""

    norm: Norm | None
    cuts: list[float]


def plan(job: Job) -> Commit:
    build = job.build
    stored = Ranking.objects.filter(recording__archive=build.archive_id)
    before = dict(stored.values_list("recording", "inputs"))

    batches: list[list[Any]] = []
    for group, inputs, sizes in _groups(build) if aligner_of(build) else ():
        stale = [(pk, size) for pk, size in sizes.items() if before.pop(pk, None) != inputs]
        if stale:  # read once, however many jobs the language takes
            language = msgspec.to_builtins(_language(build, group))
            batches += ([[language, inputs, ids]] for ids in queue.batched(stale, _BATCH_LINES))

    # These have no scores now, or the checks are off.
    batches += ([[None, "", ids]] for ids in queue.batched(((pk, 1) for pk in before), 100))
    return lambda: queue.enqueue(build, "rank", batches)


def rank(job: Job) -> Commit:
    [[usual, inputs, recording_ids]] = job.items
    outcome, settings = _Outcome(), job.build.settings.alignment
    if usual:
        lines, language = _scored(job.build), msgspec.convert(usual, _Language)
        for recording_id in recording_ids:
            own = Score.objects.filter(segment__in=lines.filter(recording=recording_id))
            scores = list(own.order_by("pk"))
            ranking = Ranking(recording_id=recording_id, inputs=inputs, lines=len(scores))
            ranking.unjudged = len(scores) - _judge(scores, language, settings, outcome)
            outcome.rankings.append(ranking)

    def commit() -> None:
        Ranking.objects.filter(recording__in=recording_ids).delete()
        Ranking.objects.bulk_create(outcome.rankings)
        record_ranks(recording_ids, outcome.ranks)
        record_findings(recording_ids, [MISFIT.name], outcome.found)

    return commit


def _language(build: Build, group: Group) -> _Language:
    originals = _scored(build).filter(_within(*group), unindexed(edit=None), score__tokens__gt=0)
    figures = originals.values_list("score__fit", "score__tokens", "score__worst_frames")
    fits, lengths, worst = np.array(list(figures), float).reshape(-1, 3).T

    norm, settings = outliers.norm_of(fits, lengths), build.settings.alignment
    return _Language(norm, outliers.cuts_of(_standings(fits, lengths, worst, norm, settings)))


def _standings(
    fits: Figures, lengths: Figures, worst: Figures, norm: Norm | None, settings: AlignmentSettings
) -> Figures:
    return outliers.standings(fits, lengths, norm) if settings.rank_by == "fit" else worst


def _judge(
    scores: list[Score], language: _Language, settings: AlignmentSettings, outcome: _Outcome
) -> int:
    """Adds one recording's lines to `outcome`. Returns how many of them could have been held."""
    scores = [one for one in scores if one.tokens]
    figures = [(one.fit, one.tokens, one.worst_frames) for one in scores]
    fits, lengths, worst = np.array(figures, float).reshape(-1, 3).T

    norm = language.norm
    ranks = outliers.ranks_by(language.cuts, _standings(fits, lengths, worst, norm, settings))
    outcome.ranks.update(zip((one.segment_id for one in scores), ranks, strict=True))
    if not norm:
        return 0

    bars, usual = norm.bars(lengths, settings), norm.usual(lengths)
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
