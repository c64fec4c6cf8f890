"""The flagged segments themselves. Counts say which recordings a page of them lies in."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from django import forms
from django.db.models import Exists, OuterRef, Q

from corpus.flags.focus import Focus
from corpus.models import Finding, Segment
from corpus.pipeline.checks.confidence import CHECKS
from corpus.pipeline.flags import HELD_BACK, HELD_BY_CHECKS, flags_on
from corpus.pipeline.reasons import SEGMENT_REVIEW, Reason
from corpus.pipeline.states import State, fired_checks
from corpus.search.lines import Line, lines_of
from corpus.search.query import YES
from corpus.segments.verdicts import dismissed_checks
from corpus.statistics.scope import Asker, choice_field

_RECORDINGS_A_QUERY = 200


class WaitingForm(forms.Form):
    waiting = choice_field("Only those that are in the segment queue.", YES)


class Flagged(NamedTuple):
    line: Line
    checks: list[str]


def count(user: Asker, focus: Focus, only_waiting: bool) -> int:
    return sum(focus.counts(user).order_by().values_list(_column(only_waiting), flat=True))


def flagged_lines(user: Asker, focus: Focus, only_waiting: bool, places: slice) -> list[Flagged]:
    """The worst recording's first, in order of time."""
    wanted: dict[int, slice] = {}
    collections, before = {}, 0
    counts = focus.counts(user).values_list("recording", "collection", _column(only_waiting))
    for pk, collection_id, size in counts[: None if only_waiting else places.stop]:
        if size and before + size > places.start and before < places.stop:
            wanted[pk] = slice(max(places.start - before, 0), places.stop - before)
            collections[pk] = collection_id
        before += size

    dismissed = dismissed_checks(set(collections.values()))
    found = defaultdict(list)
    for recording_id, pk, fired, state in _suspects(list(wanted), focus):
        fired -= dismissed[collections[recording_id]]
        is_wanted = state.reason in SEGMENT_REVIEW or not only_waiting
        if is_wanted and focus.check in flags_on(fired, state):
            found[recording_id].append((pk, [name for name in CHECKS if name in fired]))

    checks = dict(one for pk, own in wanted.items() for one in found[pk][own])
    return [Flagged(line, checks[line.id or 0]) for line in lines_of(list(checks))]


def _column(only_waiting: bool) -> str:
    return "waiting" if only_waiting else "flagged"


def _suspects(ids: list[int], focus: Focus) -> Iterator[tuple[int, int, set[str], State]]:
    """At least the flagged segments: each one's recording, id, checks and state."""
    columns = ("recording", "pk", "reason", "checked", "has_speech", "text_checks", "sound_checks")
    for first in range(0, len(ids), _RECORDINGS_A_QUERY):
        some = ids[first : first + _RECORDINGS_A_QUERY]
        segments = Segment.objects.filter(_may_have(focus.check), recording__in=some)
        segments = segments.filter(subset=focus.subset).order_by("recording", "start_ms", "pk")

        found = _findings(some)
        for recording_id, pk, reason, checked, *heard in segments.values_list(*columns):
            yield recording_id, pk, fired_checks(*heard) | found[pk], State(Reason(reason), checked)


def _may_have(check: str) -> Q:
    if check == HELD_BACK:
        # As a denial, so that no database reads the index of reasons across the whole corpus.
        return ~Q(reason__in=set(Reason) - set(HELD_BY_CHECKS))

    is_found = Exists(Finding.objects.filter(segment=OuterRef("pk"), name=check))
    is_named = Q(text_checks__contains=check) | Q(sound_checks__contains=check)
    return Q(has_speech=False) | is_named | Q(is_found)


def _findings(recording_ids: Collection[int]) -> dict[int, set[str]]:
    found = defaultdict(set)
    stored = Finding.objects.filter(recording__in=recording_ids)
    for segment_id, name in stored.values_list("segment", "name"):
        found[segment_id].add(name)
    return found
