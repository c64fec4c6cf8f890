"""Storing a system's lines, and their scores."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

import msgspec

from corpus.jobs.kinds import Commit
from corpus.pipeline.scoring.errors import MAX_CHARACTERS, Errors, count
from corpus.pipeline.scoring.rates import Scored, Scores, summarise
from corpus.pipeline.text import nfc
from experiments.runs.models import Evaluation, Line, Run

_COLUMNS = ("clip_id", "language", "domain", "source", *Errors._fields)


class Reference(Protocol):
    """A clip of a release, or of an outside test set."""

    @property
    def id(self) -> str: ...
    @property
    def recording(self) -> str: ...
    @property
    def language(self) -> str: ...
    @property
    def domain(self) -> str: ...
    @property
    def source(self) -> str: ...
    @property
    def text(self) -> str: ...


def line_for(clip: Reference, hypothesis: str | None) -> Line:
    """With None, all of the reference counts as left out."""
    heard = nfc(hypothesis or "").replace("\0", " ")[:MAX_CHARACTERS]
    return Line(
        clip_id=clip.id,
        recording_key=clip.recording,
        language=clip.language,
        domain=clip.domain,
        source=clip.source,
        reference=clip.text.replace("\0", " "),
        hypothesis=heard,
        is_missing=hypothesis is None,
        **count(clip.text, heard)._asdict(),
    )


def add_lines(evaluation: Evaluation, lines: Iterable[Line]) -> None:
    lines = list(lines)
    for line in lines:
        line.evaluation = evaluation
    Line.objects.bulk_create(lines, batch_size=500)


def scored(evaluation: Evaluation) -> list[Scored]:
    return list(map(_scored, evaluation.lines.values_list(*_COLUMNS).iterator()))


def completing(evaluation: Evaluation, last: list[Line]) -> Commit:
    """The bootstrap is slow, so it is done before the transaction that stores the last lines."""
    rows = ([getattr(line, name) for name in _COLUMNS] for line in last)
    earlier = scored(evaluation) if evaluation.pk else []
    summary = _summary(earlier + list(map(_scored, rows)))

    def commit() -> None:
        evaluation.summary, evaluation.is_complete = summary, True
        evaluation.save()
        add_lines(evaluation, last)

    return commit


def own_scores(run: Run, is_before: bool = False) -> Scores | None:
    """On the run's own test set. It uses evaluations that were fetched with the run."""
    for evaluation in run.evaluations.all():
        if not (evaluation.test_set or evaluation.part) and evaluation.is_before == is_before:
            return evaluation.scores
    return None


def _scored(row: Sequence[Any]) -> Scored:
    return Scored(row[0], row[1], row[2], row[3], Errors(*row[4:]))


def _summary(lines: list[Scored]) -> Any:
    return msgspec.to_builtins(summarise(lines)) if lines else None
