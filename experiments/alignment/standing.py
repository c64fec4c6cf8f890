"""How an archive's alignment checks stand: what they hold back, and what they cannot judge."""

from dataclasses import dataclass

from django.db.models import QuerySet, Sum
from django.db.models.functions import Coalesce

from corpus import home
from corpus.models import Archive
from corpus.models.statistics import FlagCount
from corpus.pipeline.checks.found.alignment import MISFIT
from experiments.alignment.choice import aligner_for
from experiments.alignment.models import Ranking

WHY_UNJUDGED = (
    "They are too short or too few, or the model cannot spell or hear them, or nearly all are "
    "wrong. They pass unchecked, so listen to some, or try another model."
)


@dataclass(frozen=True)
class Unjudged:
    """A language, or a collection that names none, of which most lines could not be judged."""

    name: str
    lines: int


@dataclass(frozen=True)
class AlignerStanding:
    model: str  # empty while the checks are off
    lines: int
    judged: int
    waiting: int
    mostly_unjudged: list[Unjudged]


def standing_of(archive: Archive) -> AlignerStanding:
    """As its last build left it. It is for admins, since it covers all collections."""
    rankings = Ranking.objects.filter(recording__archive=archive)
    name = Coalesce("recording__language__name", "recording__session__collection__name")
    sums = list(rankings.values_list(name).annotate(Sum("lines"), Sum("unjudged")).order_by(name))

    return AlignerStanding(
        model=aligner_for(archive, home.settings()),
        lines=sum(lines for _, lines, _ in sums),
        judged=sum(lines - unjudged for _, lines, unjudged in sums),
        waiting=_flags(archive).aggregate(count=Sum("waiting", default=0))["count"],
        mostly_unjudged=[Unjudged(name, own) for name, lines, own in sums if 2 * own > lines],
    )


def held_by_recording(archive: Archive) -> list[tuple[str, int]]:
    """Each recording's path and its lines that wait, the most first."""
    counts = _flags(archive).filter(waiting__gt=0).order_by("-waiting", "recording__file__path")
    return list(counts.values_list("recording__file__path", "waiting"))


def _flags(archive: Archive) -> QuerySet[FlagCount]:
    return FlagCount.objects.filter(collection__archive=archive, name=MISFIT.name)
