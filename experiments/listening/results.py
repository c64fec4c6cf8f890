"""A listening test's progress and mean opinion scores."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime

from django.db.models import Count, F, Func, OuterRef, Q, QuerySet, Subquery
from msgspec import Struct
from msgspec.structs import asdict, astuple

from corpus.pipeline.opinions.means import Mean, Opinion, mean_of
from corpus.pipeline.wording import counted
from experiments.listening.models import Listener, ListeningTest, Rating, Stimulus
from experiments.listening.selectors import is_welcome, playable, token_of, withheld
from experiments.synthesis.models import Utterance


class ListeningSummary(Struct):
    id: int
    name: str
    languages: list[str]
    created_at: datetime
    is_closed: bool
    clips: int
    ratings_per_clip: int
    ratings: int

    @property
    def wanted(self) -> int:
        return self.clips * self.ratings_per_clip


class OpinionScore(Struct):
    """With no `language`, it is of them all. `mos` is null until there is a rating."""

    system_id: int
    system: str
    language: str
    ratings: int
    wanted: int
    listeners: int
    mos: Mean | None


class ListeningReport(ListeningSummary):
    """`stopped` says why some clips cannot be played just now. `notes` qualify the scores."""

    scores: list[OpinionScore]
    stopped: list[str]
    notes: list[str]


class GivenRating(Struct):
    """`listener` and `sentence` are numbers within the test. `clip_id` is the real recording's."""

    listener: int
    system_id: int
    system: str
    language: str
    sentence: int
    clip_id: str
    score: int
    rated_at: datetime


class Invited(Struct):
    id: int
    number: int
    language: str
    ratings: int
    token: str  # empty if the link no longer works


def summaries_of(tests: QuerySet[ListeningTest]) -> list[ListeningSummary]:
    rows = tests.annotate(
        clips=_count(Stimulus.objects.filter(test=OuterRef("pk"))),
        ratings=_count(Rating.objects.filter(listener__test=OuterRef("pk")).exclude(score=None)),
    )
    return [ListeningSummary(*row) for row in rows.values_list(*ListeningSummary.__struct_fields__)]


def report_of(test: ListeningTest) -> ListeningReport:
    [summary] = summaries_of(ListeningTest.objects.filter(pk=test.pk))
    return ListeningReport(
        **asdict(summary), scores=scores_of(test), stopped=_stopped(test), notes=_unspoken(test)
    )


def scores_of(test: ListeningTest) -> list[OpinionScore]:
    opinions = defaultdict(list)
    columns = ("stimulus", "listener", "stimulus__sentence", "score")
    for stimulus, *opinion in ratings_in(test).values_list(*columns):
        opinions[stimulus].append(Opinion(*opinion))

    cells = defaultdict(list)
    for one in test.stimuli.all():
        for language in (one.language, "") if len(test.languages) > 1 else (one.language,):
            cells[language, one.system_number, one.system_name].append(one.pk)

    scores = []
    for (language, number, name), ids in sorted(cells.items()):
        own = [one for stimulus in ids for one in opinions[stimulus]]
        wanted, listeners = len(ids) * test.ratings_per_clip, len({one.listener for one in own})
        mean = mean_of(own) if own else None
        scores.append(OpinionScore(number, name, language, len(own), wanted, listeners, mean))
    return scores


def invited(listeners: QuerySet[Listener]) -> list[Invited]:
    """They are of one test."""
    rows = list(listeners.select_related("test", "invited_by").order_by("pk"))
    theirs = Rating.objects.filter(listener__in=listeners).exclude(score=None)
    counts = dict(theirs.values_list("listener").annotate(Count("pk")))

    alike = {(one.invited_by_id, one.is_revoked): one for one in rows}
    works = {kind: is_welcome(one) for kind, one in alike.items()}
    return [
        Invited(
            one.pk,
            one.number,
            one.language,
            counts.get(one.pk, 0),
            token_of(one) if works[one.invited_by_id, one.is_revoked] else "",
        )
        for one in rows
    ]


def score_rows(test: ListeningTest) -> Iterator[Sequence[object]]:
    yield ("system_id", "system", "language", "ratings", "listeners", "mos", "low", "high")
    for one in scores_of(test):
        mos = (one.mos.value, one.mos.low, one.mos.high) if one.mos else (None, None, None)
        yield (one.system_id, one.system, one.language, one.ratings, one.listeners, *mos)


def rating_rows(test: ListeningTest) -> Iterator[Sequence[object]]:
    yield GivenRating.__struct_fields__
    for one in given(ratings_in(test).order_by("listener", "pk")):
        yield astuple(one)


def ratings_in(test: ListeningTest) -> QuerySet[Rating]:
    return Rating.objects.filter(stimulus__test=test).exclude(score=None)


def given(ratings: QuerySet[Rating]) -> list[GivenRating]:
    of_clip = ("system_number", "system_name", "language", "sentence", "prompt_id")
    columns = ("listener__number", *(f"stimulus__{name}" for name in of_clip), "score", "rated_at")
    return [GivenRating(*row) for row in ratings.values_list(*columns)]


def _count(rows: QuerySet[Stimulus] | QuerySet[Rating]) -> Subquery:
    return Subquery(rows.annotate(count=Func(F("pk"), function="COUNT")).values("count"))


def _unspoken(test: ListeningTest) -> list[str]:
    prompts = Utterance.objects.filter(system__in=test.systems.all(), language__in=test.languages)
    rows = prompts.values_list("system", "system__run__name").order_by("system")
    return [
        f"{name} gave no speech for {lost:,} of its {counted(total, 'prompt')}. "
        "Those could not be drawn, so its score may flatter it."
        for _, name, total, lost in rows.annotate(Count("pk"), lost=Count("pk", filter=Q(ms=0)))
        if lost
    ]


def _stopped(test: ListeningTest) -> list[str]:
    reasons, ids = withheld(test), {one.pk for one in playable(test, test.stimuli.all())}
    silent = {
        f"{one.system_name}: {reasons.get(one.system_number, 'Its sound is no longer here.')}"
        for one in test.stimuli.all()
        if one.pk not in ids
    }
    return sorted(silent)
