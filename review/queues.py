"""The queues: what waits for a person, in the collections that they may see."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from django.db.models import (
    Case,
    CharField,
    Exists,
    Min,
    OuterRef,
    Q,
    QuerySet,
    Sum,
    Value,
    When,
    Window,
)
from django.db.models.functions import Cast, Concat
from django.http import Http404

from corpus.models import AnnotationFile, Collection, Recording, Segment, SourceFile, Tally, Tier
from corpus.pipeline.digests import digest
from corpus.pipeline.reasons import EXCLUSIONS, SEGMENT_REVIEW, Reason
from corpus.removal.ledger import WHOLE

Collections = QuerySet[Collection]
State = AnnotationFile.State


@dataclass(frozen=True)
class Queue:
    name: str
    every: Callable[[], QuerySet[Any]]  # all that can be opened and decided, doubtful or not
    doubtful: Callable[[], QuerySet[Any]]  # in the order in which they are handed out
    collection: str  # the path from a row to its collection
    columns: tuple[str, str]  # from a row to its file's path, and to what the question is about
    judged: Callable[[Any], str]  # changes when what a person would see does
    slug_fields: tuple[str, ...] = ("pk",)  # they name an item through every rebuild
    counted: Callable[[Collections], int] | None = None  # where counting its rows would be slow

    def waiting(self, collections: Collections) -> QuerySet[Any]:
        return self.doubtful().filter(**{f"{self.collection}__in": collections})

    def count(self, collections: Collections) -> int:
        if self.counted:
            return self.counted(collections)
        return self.waiting(collections).order_by().values("pk").count()

    def find(self, collections: Collections, slug: str) -> Any | None:
        if not (numbers := self.numbers_in(slug)):
            return None
        rows = self.every().filter(**{f"{self.collection}__in": collections})
        named = rows.filter(**dict(zip(self.slug_fields, numbers, strict=True)))
        return named.select_related(self.collection).first()

    def numbers_in(self, slug: str) -> list[int]:
        """None of them, if it is not this queue's kind of slug."""
        pattern = "-".join([r"(\d{1,15})"] * len(self.slug_fields))
        match = re.fullmatch(pattern, slug)
        return list(map(int, match.groups())) if match else []

    def item(self, row: Any) -> str:
        return f"{self.name}/" + "-".join(str(getattr(row, name)) for name in self.slug_fields)

    def with_items(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        """Adds `item`, for comparing in the database."""
        pieces: list[Any] = []
        for name in self.slug_fields:
            pieces += [Value("-" if pieces else f"{self.name}/"), Cast(name, CharField())]
        named: QuerySet[Any] = rows.annotate(item=Concat(*pieces))
        return named

    def collection_of(self, row: Any) -> Collection:
        collection: Collection = attrgetter(self.collection.replace("__", "."))(row)
        return collection


def _is_removed(file: str) -> Exists:
    """Nothing is left to decide on it. Its row stays, since that is what keeps it out."""
    return Exists(SourceFile.objects.filter(pk=OuterRef(file), removed=[list(WHOLE)]))


def doubtful_tiers() -> QuerySet[Tier]:
    """A file with no recording yet can be judged by eye."""
    excluded = Recording.objects.filter(exclusion__gt="")
    paired = Q(annotation_file__state=State.PAIRED) & ~Q(annotation_file__recording__in=excluded)
    alone = Q(~_is_removed("annotation_file__file"), annotation_file__state=State.NO_AUDIO)
    return Tier.objects.filter(paired | alone, outcome=Tier.Outcome.REVIEW)


def _tiers_by_hours() -> QuerySet[Tier]:
    """Adds `unlocks_ms`: the speech in all the doubtful tiers of a layout that have a recording."""
    speech = Case(When(annotation_file__state=State.PAIRED, then="speech_ms"), default=0)
    tiers = doubtful_tiers().annotate(unlocks_ms=Window(Sum(speech), partition_by="layout"))
    return tiers.order_by("-unlocks_ms", "-speech_ms", "pk")


def _recordings() -> QuerySet[Recording]:
    """Those that are corpus material, whatever their rights."""
    return Recording.objects.filter(exclusion="").order_by("pk")


def _segments() -> QuerySet[Segment]:
    current = Segment.objects.filter(recording__exclusion="").exclude(fault=Reason.REPLACED)
    return current.order_by("recording", "start_ms", "fault")


def _worst_segments_first() -> QuerySet[Segment]:
    waiting = _segments().filter(reason__in=SEGMENT_REVIEW)
    return waiting.order_by("fit_rank", "recording", "start_ms", "fault")


def _count_segments(collections: Collections) -> int:
    tallies = Tally.objects.filter(
        release=None, collection__in=collections, reason__in=SEGMENT_REVIEW
    )
    return int(
        tallies.exclude(outcome__in=EXCLUSIONS).aggregate(count=Sum("segments", default=0))["count"]
    )


def _live(reason: Reason) -> QuerySet[Tally]:
    return Tally.objects.filter(release=None, reason=reason)


def _pairings() -> QuerySet[AnnotationFile]:
    return (
        AnnotationFile.objects.filter(~_is_removed("file")).exclude(state=State.GONE).order_by("pk")
    )


def _ambiguous_names() -> QuerySet[Recording]:
    """One recording stands for all in its collection that have the name."""
    ambiguous = (
        _recordings()
        .filter(language=None, language_count=1)
        .exclude(language_candidates=[])
        .order_by()
    )
    firsts = ambiguous.values("session__collection", "language_name").annotate(first=Min("pk"))
    return _recordings().filter(pk__in=firsts.values("first"))


TIERS = Queue(
    "tiers",
    every=lambda: Tier.objects.filter(~_is_removed("annotation_file__file")),
    doubtful=_tiers_by_hours,
    collection="annotation_file__collection",
    columns=("annotation_file__file__path", "name"),
    judged=lambda tier: f"{tier.digest} {tier.is_decided}",
    counted=lambda collections: (
        doubtful_tiers().filter(annotation_file__collection__in=collections).count()
    ),
)
SEGMENTS = Queue(
    "segments",
    every=_segments,
    doubtful=_worst_segments_first,
    collection="recording__session__collection",
    columns=("recording__file__path", "words__text"),
    judged=lambda segment: segment.digest,
    slug_fields=("recording_id", "start_ms", "end_ms", "speaker_id"),
    counted=_count_segments,
)
PAIRINGS = Queue(
    "pairings",
    every=_pairings,
    doubtful=lambda: _pairings().filter(state__in=[State.TIE, State.OVERRUN]),
    collection="collection",
    columns=("file__path", "state"),
    judged=lambda annotated: annotated.links_digest,
)
TIMINGS = Queue(
    "timings",
    every=lambda: _pairings().filter(proposal__isnull=False, recording__exclusion=""),
    doubtful=lambda: _pairings().filter(state=State.MISTIMED, recording__exclusion=""),
    collection="collection",
    columns=("file__path", "state"),
    judged=lambda annotated: digest(annotated.proposal),
)
VERSIONS = Queue(
    "versions",
    every=_recordings,
    doubtful=lambda: _recordings().filter(
        preferred_version="", totals__tally__in=_live(Reason.CONFLICT)
    ),
    collection="session__collection",
    columns=("file__path", "session__name"),
    judged=lambda recording: recording.versions_digest,
)
QUALITY = Queue(
    "quality",
    every=_recordings,
    doubtful=lambda: _recordings().filter(quality="review").exclude(clipped=""),
    collection="session__collection",
    columns=("file__path", "session__name"),
    judged=lambda recording: recording.file.digest,
)
LANGUAGES = Queue(
    "languages",
    every=_recordings,
    doubtful=_ambiguous_names,
    collection="session__collection",
    columns=("file__path", "language_name"),
    judged=lambda recording: recording.language_name,
)
QUEUES = {
    one.name: one for one in (TIERS, SEGMENTS, PAIRINGS, TIMINGS, VERSIONS, QUALITY, LANGUAGES)
}


def queue_named(name: str) -> Queue:
    if name not in QUEUES:
        raise Http404
    return QUEUES[name]
