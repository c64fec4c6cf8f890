"""The one service through which segments change, so that totals and blocks always match them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from django.db import transaction

from corpus.models import Block, Decision, Recording, Segment, SegmentText, Tier, Total
from corpus.pipeline.digests import digest
from corpus.pipeline.reasons import Reason
from corpus.pipeline.segments import Draft
from corpus.pipeline.spans import Span
from corpus.pipeline.states import Findings, State, account, states
from corpus.pipeline.text import fold
from corpus.rows import by_ids, insert

# All of a segment that reaches a release. Its digest stands for its text and translation.
RELEASED_FIELDS = (
    "start_ms",
    "end_ms",
    "channel",
    "digest",
    "overlaps",
    "checked",
    "speaker__public_name",
    "tier__writing_system",
)

_PLACE = ("recording", "start_ms", "end_ms", "channel")
_FOUND = ("digest", "fault", "names_person", "overlaps")
_STATE = ("has_speech", "reason", "checked")


@transaction.atomic
def replace_segments(
    drafts: Mapping[int, Sequence[Draft]], tiers: Mapping[int, Tier], same_sound: Collection[int]
) -> None:
    """Store each recording's drafts. What was heard stands for the recordings in `same_sound`."""
    stored = Segment.objects.filter(recording__in=drafts)
    listened = stored.filter(recording__in=same_sound).values_list(*_PLACE, "has_speech")
    heard = {tuple(place): has_speech for *place, has_speech in listened}
    stored.delete()

    rows, texts = [], []
    for recording_id, own in drafts.items():
        for draft in own:
            tier = tiers[draft.tier.id]
            place = (recording_id, *draft.span, tier.channel)
            found = (draft.digest, draft.fault or "", draft.names_person, draft.overlaps)
            state = (heard.get(place), Reason.UNCHECKED.value, False)
            rows.append((*place, tier.pk, tier.speaker_id, *found, *state))
            texts.append((draft.text, fold(draft.text), draft.translation))

    insert(Segment, (*_PLACE, "tier", "speaker", *_FOUND, *_STATE), rows)
    ids = stored.order_by("pk").values_list("pk", flat=True)
    numbered = [(pk, *text) for pk, text in zip(ids, texts, strict=True)]
    insert(SegmentText, ("segment", "text", "folded", "translation"), numbered)
    refresh(drafts.keys())


@transaction.atomic
def record_speech(recording_ids: Collection[int], heard: Mapping[int, bool]) -> None:
    for answer in (True, False):
        ids = [segment_id for segment_id in heard if heard[segment_id] == answer]
        for segments in by_ids(Segment.objects.all(), ids):
            segments.update(has_speech=answer)
    refresh(recording_ids)


@transaction.atomic
def refresh(recording_ids: Collection[int]) -> None:
    """Derive the recordings' segment states, totals and blocks again."""
    recordings = Recording.objects.select_for_update().filter(pk__in=recording_ids)
    facts = list(recordings.values_list("pk", "key", "duration_ms", "rest_reason"))
    verdicts = _verdicts([key for _, key, _, _ in facts])

    rows = defaultdict(list)
    columns = ("pk", "recording", "reason", "fault", "names_person", "has_speech")
    segments = Segment.objects.filter(recording__in=recording_ids).order_by("pk")
    for row in segments.values_list(*columns, *RELEASED_FIELDS, named=True):
        rows[row.recording].append(row)

    moved: dict[State, list[int]] = defaultdict(list)
    totals, blocks = [], []
    for recording_id, key, duration_ms, rest_reason in facts:
        own = rows[recording_id]
        spans = [Span(row.start_ms, row.end_ms) for row in own]
        findings = [
            Findings(span, row.digest, row.fault, row.names_person, row.has_speech)
            for span, row in zip(spans, own, strict=True)
        ]
        derived = states(findings, verdicts[key])

        ready = []
        for row, state in zip(own, derived, strict=True):
            if state != (row.reason, row.checked):
                moved[state].append(row.pk)
            if state.reason == Reason.READY:
                ready.append(row._replace(checked=state.checked)[len(columns) :])

        reasons = zip(spans, (state.reason for state in derived), strict=True)
        for reason, (ms, count) in account(reasons, duration_ms, Reason(rest_reason)).items():
            totals.append(Total(recording_id=recording_id, reason=reason, ms=ms, segments=count))
        blocks += blocks_of(recording_id, ready)

    for state, ids in moved.items():
        for some in by_ids(Segment.objects.all(), ids):
            some.update(reason=state.reason, checked=state.checked)

    Total.objects.filter(recording__in=recording_ids).delete()
    Total.objects.bulk_create(totals)
    Block.objects.filter(recording__in=recording_ids).delete()
    Block.objects.bulk_create(blocks)


def blocks_of(recording_id: int, ready: Iterable[Sequence[object]]) -> list[Block]:
    """`ready` holds the RELEASED_FIELDS of a recording's ready segments, in order of id."""
    grouped = defaultdict(list)
    for row in ready:
        grouped[_span(row).start // Block.LENGTH_MS].append(row)

    return [
        Block(
            recording_id=recording_id,
            index=index,
            ms=sum(_span(row).length for row in rows),
            digest=digest(rows),
        )
        for index, rows in grouped.items()
    ]


def _span(row: Sequence[object]) -> Span:
    return Span._make(row[:2])


def _verdicts(recording_keys: list[str]) -> dict[str, dict[tuple[Span, str], bool]]:
    decisions = Decision.objects.filter(kind=Decision.Kind.SEGMENT, subject__in=recording_keys)
    columns = ("subject", "start_ms", "end_ms", "digest", "verdict")

    verdicts: dict[str, dict[tuple[Span, str], bool]] = defaultdict(dict)
    for key, start_ms, end_ms, judged, verdict in decisions.order_by("pk").values_list(*columns):
        verdicts[key][Span(start_ms or 0, end_ms or 0), judged] = verdict == "accept"
    return verdicts
