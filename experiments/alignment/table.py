"""The scores as a side table of a release."""

from collections.abc import Iterator
from typing import Any

from corpus.models import Build, Recording
from corpus.pipeline.alignment.ranks import PLACES, UNRANKED
from corpus.releasing.side_tables import Cells, SideTable
from experiments.alignment.models import Ranking


def _rows(recording: Recording, clip: Any) -> Iterator[Cells]:
    if clip.fit_rank != UNRANKED:
        yield clip.score__fit, clip.score__worst_frames, clip.fit_rank / PLACES


def _versions(build: Build) -> dict[int, object]:
    rankings = Ranking.objects.filter(recording__archive=build.archive_id)
    return dict(rankings.values_list("recording", "inputs"))


SCORES = SideTable(
    folder="alignment",
    headings=("fit", "worst_frames", "quantile"),
    columns=("score__fit", "score__worst_frames", "fit_rank"),
    rows=_rows,
    versions=_versions,
)
