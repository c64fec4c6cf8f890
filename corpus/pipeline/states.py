"""A segment's state, from the machine's output and people's decisions, and what it adds up to."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from corpus.pipeline.checks.confidence import band
from corpus.pipeline.checks.settings import CheckSettings
from corpus.pipeline.edits import Edit, Judged, lapsed
from corpus.pipeline.realignment.retiming import may_have_moved
from corpus.pipeline.reasons import Reason
from corpus.pipeline.segments import content_digest
from corpus.pipeline.spans import Span, Timeline, covered
from corpus.pipeline.transcriptions import SHARED_MS

_BY_BAND = {"accept": Reason.READY, "review": Reason.DOUBTFUL, "reject": Reason.FAILS_CHECKS}
_UNTRANSCRIBED = content_digest("", names_person=False)
_RANKS = {reason: rank for rank, reason in enumerate(Reason)}


class Findings(NamedTuple):
    """What the machine knows of a segment."""

    judged: Judged
    fault: str
    names_person: bool
    is_heard: bool
    fired: set[str]  # the checks that count against it


class State(NamedTuple):
    reason: Reason
    checked: bool  # by a person


_BY_VERDICT = {
    "accept": State(Reason.READY, checked=True),
    "reject": State(Reason.REJECTED, checked=True),
    "review": State(Reason.SENT, checked=False),
    "changed": State(Reason.CHANGED, checked=False),
}


def fired_checks(has_speech: bool | None, text_checks: str, sound_checks: str) -> set[str]:
    silent = ["no_speech"] if has_speech is False else []
    return {*silent, *text_checks.split(), *sound_checks.split()}


def states(
    segments: Sequence[Findings],
    verdicts: Mapping[Judged, str],
    edits: Mapping[int, Edit],
    settings: CheckSettings,
) -> list[State]:
    """`verdicts` holds the latest verdict on each span and digest in the recording."""
    present = {segment.judged for segment in segments}
    own = [edit for edit in edits.values() if not edit.is_taken_in]
    replaced = {source for edit in edits.values() for source in edit.sources}
    replaced.update(*(edit.made for edit in own))

    # What was rejected or corrected, and then edited in ELAN, must not slip back in unheard.
    under_edits = set(lapsed(edits, present))
    lost = [one for edit in own for one in edit.sources if one.span in under_edits] + [
        judged
        for judged, verdict in verdicts.items()
        if verdict != "accept" and judged not in present and judged not in replaced
    ]
    changed = [judged.span for judged in lost] + _moved(lost, present)

    # Nor must a file's line take the place of a person's transcription that differs from it.
    superseded = Timeline(one.judged.span for one in segments if one.fault == Reason.SUPERSEDED)

    def state(segment: Findings) -> State:
        verdict = verdicts.get(segment.judged)
        if segment.fault:
            return State(Reason(segment.fault), checked=False)
        if verdict:
            return _BY_VERDICT[verdict]
        if superseded.spans and covered(superseded.within(segment.judged.span)) > SHARED_MS:
            return State(Reason.CHANGED, checked=False)
        return State(_machine_reason(segment, changed, settings), checked=False)

    return [state(segment) for segment in segments]


def _moved(lost: Iterable[Judged], present: Iterable[Judged]) -> list[Span]:
    """Where those lines lie now, if all their file's times were corrected."""
    places = defaultdict(list)
    for span, digest in lost:
        places[digest].append(span)
    places.pop(_UNTRANSCRIBED, None)  # all such clips have the one digest, and none is in a file

    return [
        span
        for span, digest in present
        if any(may_have_moved(old, span) for old in places.get(digest, ()))
    ]


def _machine_reason(segment: Findings, changed: list[Span], settings: CheckSettings) -> Reason:
    span = segment.judged.span
    if any(2 * span.overlap(old) >= min(span.length, old.length) for old in changed):
        return Reason.CHANGED
    if segment.names_person:
        return Reason.NAMES_PERSON
    if not segment.is_heard:
        return Reason.UNCHECKED

    reason = _BY_BAND[band(segment.fired, settings)] if segment.fired else Reason.READY
    return Reason.NO_SPEECH if reason != Reason.READY and "no_speech" in segment.fired else reason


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
