"""Which sentences a listening test has, and which clip a listener hears next."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from random import Random
from typing import NamedTuple

from corpus.pipeline.release.index import recording_of

SENTENCES = 5  # for each language, and the same for each system
RATINGS = 9  # of each clip


class Item(NamedTuple):
    """One system saying one sentence."""

    id: int
    system: int
    language: str
    sentence: int

    @property
    def cell(self) -> tuple[int, str]:
        return self.system, self.language


def draw_sentences(clip_ids: Collection[str], count: int, random: Random) -> list[str]:
    """At random, with one from each recording before any gives a second."""
    shuffled = random.sample(sorted(clip_ids), len(clip_ids))

    taken: Counter[str] = Counter()
    rounds = {}
    for clip_id in shuffled:
        rounds[clip_id] = taken[recording_of(clip_id)]
        taken[recording_of(clip_id)] += 1
    return sorted(shuffled, key=rounds.__getitem__)[:count]


def left_for(
    items: Sequence[Item], loads: Mapping[int, int], rated: Sequence[Item], wanted: int
) -> list[Item]:
    """`loads` has each item's number of ratings, with those that others are about to give."""
    done = set(rated)
    return [one for one in items if one not in done and loads.get(one.id, 0) < wanted]


def next_item(
    items: Sequence[Item],
    loads: Mapping[int, int],
    rated: Sequence[Item],
    wanted: int,
    random: Random,
) -> Item | None:
    """For a listener who has `rated` those, in that order.

    They go round all systems in one language, then in the next, so that a harsh listener who stops
    early weighs on each alike. Where that leaves a choice, what has the fewest ratings comes first.
    """
    heard = Counter(one.cell for one in rated)
    in_language = Counter(one.language for one in rated)
    totals: Counter[tuple[int, str]] = Counter()
    for one in items:
        totals[one.cell] += loads.get(one.id, 0)

    def rank(one: Item) -> tuple[float, ...]:
        turn = heard[one.cell], -in_language[one.language]
        is_repeat = bool(rated) and one.sentence == rated[-1].sentence
        return *turn, totals[one.cell], loads.get(one.id, 0), is_repeat, random.random()

    return min(left_for(items, loads, rated, wanted), key=rank, default=None)
