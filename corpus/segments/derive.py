"""Deriving segments' states, and the totals and blocks that they add up to."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from corpus import home
from corpus.flags.counting import count_flags, replace_flags
from corpus.models import Archive, Block, Finding, Recording, Segment, Total
from corpus.models.segments import unindexed
from corpus.pipeline.digests import digest
from corpus.pipeline.edits import Judged
from corpus.pipeline.histograms import bins_in_use, histogram_of, packed
from corpus.pipeline.reasons import Reason
from corpus.pipeline.spans import Span
from corpus.pipeline.splits import HELD_OUT
from corpus.pipeline.states import Findings, State, account, fired_checks, states
from corpus.rows import by_ids
from corpus.segments.overlay import lay_over
from corpus.segments.verdicts import Verdicts, dismissed_checks, verdicts_on
from corpus.tallies.keeping import Sum, replace_totals

# All of a segment that reaches a release. Digests stand for its text and translation.
RELEASED_FIELDS = (
    "start_ms",
    "end_ms",
    "speaker__public_name",
    "digest",
    "translation_digest",
    "channel",
    "overlaps",
    "checked",
    "speaker__is_linked",
    "tier__writing_system",
    "from_draft",
)
RELEASE_ORDER = RELEASED_FIELDS[:4]

_FOUND = ("fault", "names_person", "has_speech", "text_checks", "sound_checks")
_COLUMNS = ("pk", "recording", "subset", "reason", "snr", "c50", "rate", *_FOUND)


@transaction.atomic(savepoint=False)
def refresh(recording_ids: Collection[int]) -> None:
    if not recording_ids:
        return

    own_rows = Recording.objects.filter(pk__in=recording_ids)
    recordings = list(own_rows.select_related("session").defer("fields", "metadata_files"))
    verdicts = verdicts_on(recordings)
    dismissed = dismissed_checks({recording.session.collection_id for recording in recordings})

    segments = Segment.objects.filter(recording__in=recording_ids)
    _lay_edits(recordings, verdicts, segments)

    rows = defaultdict(list)
    current = segments.exclude(fault=Reason.REPLACED).order_by(*RELEASE_ORDER)
    for row in current.values_list(*_COLUMNS, *RELEASED_FIELDS, named=True):
        rows[row.recording].append(row)

    found = defaultdict(set)
    stored = Finding.objects.filter(recording__in=recording_ids)
    for segment_id, name in stored.values_list("segment", "name"):
        found[segment_id].add(name)

    moved: dict[State, list[int]] = defaultdict(list)
    totals, blocks, flags = {}, [], []
    settings = home.settings().checks
    for recording in recordings:
        own, decided = rows[recording.pk], verdicts[recording.pk]
        ignored = dismissed[recording.session.collection_id]
        findings = [_findings(row, found.get(row.pk, ()), ignored) for row in own]
        reached = states(findings, decided.verdicts, decided.edits, settings)
        derived = list(zip(own, reached, strict=True))
        if recording.session.split in HELD_OUT:
            derived = [(row, _held_out(row, state)) for row, state in derived]

        for row, state in derived:
            if state != (row.reason, row.checked):
                moved[state].append(row.pk)
        totals[recording.pk] = _totals(recording, derived)
        blocks += _blocks(recording, derived)
        flags += count_flags(recording, derived, (one.fired for one in findings))

    for state, ids in moved.items():
        for some in by_ids(Segment.objects.all(), ids):
            some.update(reason=state.reason, checked=state.checked)

    replace_totals(totals)
    replace_flags(recording_ids, flags)
    Block.objects.filter(recording__in=recording_ids).delete()
    Block.objects.bulk_create(blocks)


def refresh_drafted(archive: Archive) -> None:
    """Call it when sessions' splits may have changed, on which these segments' states depend."""
    drafted = Segment.objects.filter(from_draft=True, recording__archive=archive)
    is_held_out = Q(recording__session__split__in=HELD_OUT)
    is_ready = unindexed(reason=Reason.READY)
    wrong = (is_held_out & is_ready) | (~is_held_out & Q(reason=Reason.FROM_DRAFT))
    if ids := set(drafted.filter(wrong).values_list("recording", flat=True)):
        refresh(ids)


def blocks_of(recording_id: int, subset: str, ready: Iterable[Sequence[Any]]) -> list[Block]:
    """`ready` holds the RELEASED_FIELDS of a recording's ready segments, in RELEASE_ORDER."""
    grouped = defaultdict(list)
    for row in ready:
        grouped[row[0] // Block.LENGTH_MS].append(row)

    return [
        Block(
            recording_id=recording_id,
            subset=subset,
            index=index,
            ms=sum(end - start for start, end, *_ in rows),
            digest=digest(rows),
        )
        for index, rows in grouped.items()
    ]


def _lay_edits(
    recordings: list[Recording], verdicts: dict[int, Verdicts], segments: QuerySet[Segment]
) -> None:
    overlaid = segments.filter(Q(edit__isnull=False) | Q(fault=Reason.REPLACED))
    edited = set(overlaid.values_list("recording", flat=True))
    edited |= {pk for pk, decided in verdicts.items() if decided.edits or decided.by_ear}
    for recording in recordings:
        if recording.pk in edited:
            lay_over(recording, verdicts[recording.pk])
    if edited:
        segments.filter(fault=Reason.REPLACED).update(reason=Reason.REPLACED)


def _findings(row: Any, found: Iterable[str], dismissed: set[str]) -> Findings:
    fired = fired_checks(row.has_speech, row.text_checks, row.sound_checks).union(found)
    judged = Judged(Span(row.start_ms, row.end_ms), row.digest)
    return Findings(
        judged, row.fault, row.names_person, row.has_speech is not None, fired - dismissed
    )


def _held_out(row: Any, state: State) -> State:
    is_barred = row.from_draft and state.reason == Reason.READY
    return state._replace(reason=Reason.FROM_DRAFT) if is_barred else state


def _totals(recording: Recording, derived: list[tuple[Any, State]]) -> list[Sum]:
    placed = [(Span(row.start_ms, row.end_ms), state.reason, row.subset) for row, state in derived]
    placed += [
        (Span(max(start, 0), min(end, recording.duration_ms)), Reason.REMOVED, "")
        for start, end in recording.removed
        if start < recording.duration_ms and end > 0
    ]
    rest = Reason.SILENCE if recording.clipped else Reason(recording.rest_reason)
    sums = account(placed, recording.duration_ms, rest, recording.untranscribed_ms)

    grouped = defaultdict(list)
    for row, state in derived:
        grouped[state.reason, row.subset].append((row, state))

    return [
        Sum(subset, reason, ms, *_spread(grouped[reason, subset]))
        for (reason, subset), (ms, _) in sums.items()
        if ms or grouped[reason, subset]
    ]


def _spread(derived: list[tuple[Any, State]]) -> tuple[int, int, int, bytes]:
    """The last four fields of a Sum."""
    lengths = [row.end_ms - row.start_ms for row, _ in derived]
    counts = histogram_of(
        (ms / 1000, row.snr, row.c50, row.rate)
        for ms, (row, _) in zip(lengths, derived, strict=True)
    )
    bins = bins_in_use(counts)
    bins |= Total.FLAG_BITS["checked"] * any(state.checked for _, state in derived)
    bins |= Total.FLAG_BITS["overlap"] * any(row.overlaps for row, _ in derived)
    return len(lengths), sum(lengths), bins, packed(counts)


def _blocks(recording: Recording, derived: list[tuple[Any, State]]) -> list[Block]:
    ready = defaultdict(list)
    for row, state in derived:
        if state.reason == Reason.READY:
            now = row if row.checked == state.checked else row._replace(checked=state.checked)
            ready[row.subset].append(now[len(_COLUMNS) :])
    return [one for subset, own in ready.items() for one in blocks_of(recording.pk, subset, own)]
