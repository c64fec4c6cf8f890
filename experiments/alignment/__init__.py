"""Scoring each transcript against its sound."""

from typing import TYPE_CHECKING

from corpus.jobs.kinds import GPU, Kind
from corpus.releasing import SIDE_TABLES

if TYPE_CHECKING:
    from corpus.models import Build


def aligner_of(build: "Build") -> str:
    """The name or folder of the model that checks it, or nothing if those checks are off."""
    from experiments.alignment.choice import aligner_for  # the apps are loaded by now

    return aligner_for(build.archive, build.settings)


def _is_wanted(build: "Build") -> bool:
    """Also once they are off, to let go of what they held, and to refuse a recipe's cut."""
    was_ranked = build.archive.recordings.filter(ranking__isnull=False)
    return bool(aligner_of(build) or build.recipe.get("drop_worst") or was_ranked.exists())


KINDS = {
    "plan-alignment": Kind(
        "scoring.plan", package=__name__, follows="plan-checks", is_wanted=_is_wanted
    ),
    "align": Kind(
        "scoring.align", "Matching transcripts to their sound", "scoring.give_up", GPU, __name__
    ),
    "rank-alignment": Kind("ranking.plan", package=__name__, follows="plan-alignment"),
    "rank": Kind("ranking.rank", "Ranking transcripts in their languages", package=__name__),
}
ERASERS: list[str] = []  # scores go with their segments, and what was heard with the cache

SIDE_TABLES.append(f"{__name__}.table.SCORES")
