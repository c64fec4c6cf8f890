"""A segment's state, from the machine's output and people's decisions, and what it adds up to."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from corpus.pipeline.reasons import Reason
from corpus.pipeline.spans import Span, covered

_RANKS = {reason: rank for rank, reason in enumerate(Reason)}


class Findings(NamedTuple):
    """What the machine knows of a segment."""

    span: Span
    digest: str
    fault: str
    names_person: bool
    has_speech: bool | None  # None until it has been listened to


class State(NamedTuple):
    reason: Reason
    checked: bool  # by a person


def states(segments: Sequence[Findings], accepted: Mapping[tuple[Span, str], bool]) -> list[State]:
    """`accepted` holds the latest decision on each span and digest in the recording."""
    present = {(segment.span, segment.digest) for segment in segments}
    # What was rejected and then edited in ELAN must not slip back in unheard.
    edited = [
        span
        for (span, digest), verdict in accepted.items()
        if not verdict and (span, digest) not in present
    ]

    def state(segment: Findings) -> State:
        verdict = accepted.get((segment.span, segment.digest))
        if segment.fault:
            return State(Reason(segment.fault), checked=False)
        if verdict is not None:
            return State(Reason.READY if verdict else Reason.REJECTED, checked=True)
        return State(_machine_reason(segment, edited), checked=False)

    return [state(segment) for segment in segments]


def _machine_reason(segment: Findings, edited: list[Span]) -> Reason:
    span = segment.span
    if any(2 * span.overlap(old) >= min(span.length, old.length) for old in edited):
        return Reason.CHANGED
    if segment.names_person:
        return Reason.NAMES_PERSON
    if segment.has_speech is None:
        return Reason.UNCHECKED
    return Reason.READY if segment.has_speech else Reason.NO_SPEECH


def account(
    segments: Iterable[tuple[Span, Reason, str]], duration_ms: int, rest: Reason, speech_ms: int = 0
) -> dict[tuple[Reason, str], tuple[int, int]]:
    """Milliseconds and segments by reason and subset. The milliseconds add up to `duration_ms`.

    Of the time that no segment covers, `speech_ms` is untranscribed speech and `rest` is the rest.
    """
    grouped: dict[tuple[Reason, str], list[Span]] = {}
    for span, reason, subset in segments:
        grouped.setdefault((reason, subset), []).append(span)

    totals = {}
    claimed: list[Span] = []
    counted = 0
    for place in sorted(grouped, key=lambda place: (_RANKS[place[0]], place[1])):
        claimed += grouped[place]
        totals[place] = (covered(claimed) - counted, len(grouped[place]))
        counted += totals[place][0]

    speech_ms = min(speech_ms, duration_ms - counted)
    uncovered = {Reason.UNTRANSCRIBED_SPEECH: speech_ms, rest: duration_ms - counted - speech_ms}
    return totals | {(reason, ""): (ms, 0) for reason, ms in uncovered.items() if ms}
