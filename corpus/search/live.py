"""Walking the corpus in order, in steps that each cost little however large it is.

Totals say which recordings can hold a wanted segment, and signatures which of their passages can
hold the wanted text. Steps start small, since a common word fills a page at once, and then grow.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from django.db.models import F, Max, Q, QuerySet, Sum, Value
from django.db.models.functions import StrIndex
from django.db.models.lookups import GreaterThan

from corpus.models import Passage, Segment, Signature, Total
from corpus.pipeline.histograms import Range
from corpus.pipeline.reasons import Reason
from corpus.pipeline.subsets import LABELLED
from corpus.rows import MOST_IDS
from corpus.search.lines import Candidate, Position, with_seconds
from corpus.search.query import COLUMNS, FIELDS, Query
from corpus.search.skipping import likely_signatures
from corpus.statistics.scope import Asker

Item = TypeVar("Item")

_FROM_TALLY = {"state": "tally__outcome", "language": "tally__language", "split": "tally__split"}
_FIRST_RECORDINGS, _MOST_RECORDINGS = 128, 32_768  # in one window
_MOST_SEGMENTS = 20_000  # in one step


def candidates(
    user: Asker, query: Query, after: Position, narrowed: Callable[[], Range]
) -> Iterator[tuple[list[Candidate], Position]]:
    """Each step's segments, with the position up to which all have been given.

    `narrowed` gives the range that a sorted number must be in by now to be among the best.
    """
    totals = _totals(user, query)
    signatures = likely_signatures(query.pattern) if query.pattern else None

    for recording_ids in _windows(totals, after[0], is_sifted=signatures is not None):
        if signatures is None:
            steps = _whole(recording_ids)
        else:
            steps = _holding(_likely(signatures, totals, recording_ids), query)

        for segments in steps:
            found = _read(_within(segments, query.sort, narrowed()), query, totals)
            if found := [one for one in found if one.position > after]:
                yield found, found[-1].position
            else:
                yield [], after
        yield [], (recording_ids[-1] + 1, -1, 0)


def _totals(user: Asker, query: Query) -> QuerySet[Total]:
    tallies = query.scope.tallies(user).filter(segments__gt=0)
    if query.pattern or "rate" in query.ranges:
        tallies = tallies.filter(subset=LABELLED)

    totals = Total.objects.filter(tally__in=tallies)
    flagged = [Total.FLAG_BITS[name] for name, is_wanted in query.flags.items() if is_wanted]
    for index, mask in enumerate([*query.bins, *flagged]):
        totals = totals.alias(**{f"bins{index}": F("bins").bitand(mask)}).filter(
            **{f"bins{index}__gt": 0}
        )

    if "recording" in query.ids:
        totals = totals.filter(recording=query.ids["recording"])
    if "session" in query.ids:
        totals = totals.filter(recording__session=query.ids["session"])
    if "speaker" in query.ids:
        spoken = Segment.objects.filter(speaker=query.ids["speaker"])
        totals = totals.filter(
            recording__in=list(spoken.values_list("recording", flat=True).distinct())
        )
    if (start := query.ranges.get("start")) and (start.least or 0) > 0:
        totals = totals.filter(recording__duration_ms__gte=min((start.least or 0) * 1000, 2**53))
    return totals


def _windows(totals: QuerySet[Total], first: int, is_sifted: bool) -> Iterator[Sequence[int]]:
    """Where the filters leave many recordings and signatures will sift them, any id will do."""
    size = _FIRST_RECORDINGS
    while not (is_sifted and size == _MOST_RECORDINGS):
        later = totals.filter(recording__gte=first).order_by("recording_id")
        ids = list(later.values_list("recording", flat=True)[:size])
        if ids:
            yield list(dict.fromkeys(ids))
        if len(ids) < size:
            return
        first, size = ids[-1] + 1, min(size * 16, _MOST_RECORDINGS)

    end = Total.objects.aggregate(last=Max("recording", default=0))["last"] + 1
    yield from (range(start, min(start + size, end)) for start in range(first, end, size))


def _whole(recording_ids: Sequence[int]) -> Iterator[QuerySet[Segment]]:
    most = 100
    for some in _growing(recording_ids, 128):
        sizes = Total.objects.filter(recording__in=some).order_by("recording_id")
        step, size = [], 0
        for recording_id, segments in sizes.values_list("recording").annotate(Sum("segments")):
            step.append(recording_id)
            size += segments
            if size >= most:
                yield Segment.objects.filter(recording__in=step)
                step, size, most = [], 0, min(most * 4, _MOST_SEGMENTS)
        if step:
            yield Segment.objects.filter(recording__in=step)


def _likely(
    signatures: QuerySet[Signature], totals: QuerySet[Total], recording_ids: Sequence[int]
) -> list[int]:
    """Passages, in order."""
    found = sorted(signatures.filter(_among(recording_ids)).values_list("recording_id", "passage"))
    if found and isinstance(recording_ids, range):
        held = totals.filter(_among(sorted({recording for recording, _ in found})))
        recording_ids = list(held.values_list("recording", flat=True))

    wanted = set(recording_ids) if found else set()
    return [passage for recording, passage in found if recording in wanted]


def _among(recording_ids: Sequence[int]) -> Q:
    """At least these, which are in order."""
    if len(recording_ids) <= MOST_IDS:
        return Q(recording_id__in=recording_ids)
    return Q(recording_id__gte=recording_ids[0], recording_id__lte=recording_ids[-1])


def _holding(passage_ids: list[int], query: Query) -> Iterator[QuerySet[Segment]]:
    skeleton = query.pattern.skeleton if query.pattern else ""
    sides = [FIELDS.index(name) for name in query.fields]

    for some in _growing(passage_ids, 16):
        holding = Passage.objects.filter(
            GreaterThan(StrIndex("skeleton", Value(skeleton)), 0), pk__in=some
        )
        stored = holding.values_list("recording", "pk", "skeleton", "segment_ids")
        ids = (
            pk
            for *_, text, segment_ids in sorted(stored)
            for line, pk in zip(text.split("\n"), segment_ids, strict=True)
            if skeleton in line and any(skeleton in line.split("\t")[side] for side in sides)
        )
        for step in _growing(ids, 128):
            yield Segment.objects.filter(pk__in=step)


def _read(segments: QuerySet[Segment], query: Query, totals: QuerySet[Total]) -> list[Candidate]:
    segments = segments.exclude(fault=Reason.REPLACED)
    if query.scope.subset:
        segments = segments.filter(subset=query.scope.subset)
    for name, within in query.ranges.items():
        segments = _within(segments, name, within)
    segments = segments.filter(**{COLUMNS[name]: is_set for name, is_set in query.flags.items()})
    if "speaker" in query.ids:
        segments = segments.filter(speaker=query.ids["speaker"])

    value = COLUMNS.get(query.sort, "end_ms")
    texts = [COLUMNS[name] for name in FIELDS] if query.pattern else []
    rows = sorted(
        segments.values_list("recording", "start_ms", "pk", "subset", "reason", F(value), *texts)
    )
    if not rows:
        return []

    own = totals.filter(recording__in={row[0] for row in rows})
    tallied = _FROM_TALLY.get(query.sort)
    wanted = {
        row[:3]: row[3]
        for row in own.values_list("recording", "subset", "reason", tallied or "tally")
    }
    return [
        Candidate(row[:3], row[2], wanted[place] if tallied else row[5], *row[6:])
        for row in rows
        if (place := (row[0], *row[3:5])) in wanted
    ]


def _within(segments: QuerySet[Segment], name: str, within: Range) -> QuerySet[Segment]:
    segments = with_seconds(segments)
    if within.least is not None:
        segments = segments.filter(**{f"{name}__gte": within.least})
    return segments if within.below is None else segments.filter(**{f"{name}__lt": within.below})


def _growing(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while some := list(islice(remaining, size)):
        yield some
        size = min(size * 4, MOST_IDS)
