"""Answering a query a page at a time, and stopping in time."""

import base64
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import msgspec
from django.db.models import Sum

from corpus.pipeline.errors import Refusal
from corpus.pipeline.histograms import Range
from corpus.pipeline.search.patterns import REGEX
from corpus.search import live, released
from corpus.search.lines import Candidate, Line, Position, lines_of
from corpus.search.query import FIELDS, Query
from corpus.search.ranking import Ranking, key_type
from corpus.statistics.scope import Asker, BadFilter

SECONDS = 5
MAX_DOWNLOAD = 100_000

_PLAIN_DOWNLOAD_SECONDS = 60
_START: Position = (0, -1, 0)


class Stopped(Refusal):
    """It took too long."""


@dataclass(frozen=True)
class Found:
    lines: list[Line]
    cursor: str  # for what comes after these, if anything may
    message: str = ""  # if time ran out before the page was full


def find(user: Asker, query: Query, cursor: str, limit: int, seconds: float | None = None) -> Found:
    deadline = time.monotonic() + (seconds or SECONDS)
    if query.sort:
        return _in_order_of_field(user, query, cursor, limit, deadline)

    after = reached = _decoded(cursor, Position) if cursor else _START
    found: list[Candidate] = []
    try:
        for reached, match in _matches(user, query, after, Range, deadline):  # noqa: B007
            if match and len(found) == limit:
                return Found(lines_of([one.line for one in found]), encoded(found[-1].position))
            found += [match] if match else []
    except TimeoutError:
        if reached <= after:
            raise Stopped(_stopped("Simplify the expression, or narrow the filters.")) from None
        message = _stopped("These are the lines up to there. Go on, or narrow the filters.")
        return Found(lines_of([one.line for one in found]), encoded(reached), message)
    return Found(lines_of([one.line for one in found]), "")


def find_all(user: Asker, query: Query, most: int = MAX_DOWNLOAD) -> list[Line]:
    """Every line or none: a part is never passed off as the whole."""
    too_many = Refusal(f"That is more than {most:,} lines. Narrow the filters.")
    if (count(user, query) or 0) > most:
        raise too_many

    is_plain = not query.sort and query.mode != REGEX
    found = find(user, query, "", most, _PLAIN_DOWNLOAD_SECONDS if is_plain else None)
    if found.message:
        raise Stopped("It was stopped before it had found every line. Narrow the filters.")
    if found.cursor:
        raise too_many
    return found.lines


def count(user: Asker, query: Query) -> int | None:
    """None where only reading every segment would tell."""
    if query.q or query.ids or query.flags or query.ranges:
        return None
    return int(query.scope.tallies(user).aggregate(count=Sum("segments", default=0))["count"])


def _matches(
    user: Asker, query: Query, after: Position, narrowed: Callable[[], Range], deadline: float
) -> Iterator[tuple[Position, Candidate | None]]:
    """Each position that it has got to, with the segment there if that matches."""
    if query.scope.release:
        steps = released.candidates(user, query, after)
    else:
        steps = live.candidates(user, query, after, narrowed)

    pattern, sides = query.pattern, [FIELDS.index(name) for name in query.fields]
    reached = after
    for candidates, end in steps:
        for one in candidates:
            texts = (one.text, one.translation)
            is_match = not pattern or any(
                pattern.is_in(texts[side], _left(deadline)) for side in sides
            )
            yield one.position, one if is_match else None
        reached = max(reached, end)
        yield reached, None
        _left(deadline)


def _in_order_of_field(
    user: Asker, query: Query, cursor: str, limit: int, deadline: float
) -> Found:
    after = _decoded(cursor, key_type(query)) if cursor else None
    ranking = Ranking(query, after, size=limit + 1)
    try:
        for _, match in _matches(user, query, _START, ranking.bound, deadline):
            if match:
                ranking.add(match)
    except TimeoutError:
        raise Stopped(_stopped("Too many lines fit to be sorted so. Narrow the filters.")) from None

    best = ranking.best()
    lines = lines_of([line for _, line in best[:limit]])
    return Found(lines, encoded(best[limit - 1][0]) if len(best) > limit else "")


def _left(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds


def _stopped(advice: str) -> str:
    return f"The search was stopped after {SECONDS} seconds. {advice}"


def encoded(key: object) -> str:
    return base64.urlsafe_b64encode(msgspec.json.encode(key)).decode().rstrip("=")


def _decoded(cursor: str, shape: Any) -> Any:
    try:
        return msgspec.json.decode(base64.urlsafe_b64decode(f"{cursor}=="), type=shape)
    except (ValueError, msgspec.DecodeError) as error:
        raise BadFilter(
            "cursor: It does not belong to this query. Start from the first page."
        ) from error
