"""Give every ELAN annotation the nearest span that is really aligned, and never a guessed one."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, compress
from typing import NamedTuple

from corpus.pipeline.annotations.eaf_columns import Columns
from corpus.pipeline.errors import BadFile
from corpus.pipeline.spans import Span


class Placement(NamedTuple):
    """A tier's annotations in order of time. One that has no time is not listed."""

    parent: str
    rows: list[int] | None  # their indexes in the tier's columns; None if that is the order
    units: list[int]  # its index in `spans`; the pieces of one span share it
    spans: list[Span]
    # The aligned times on either side of each unaligned slot, for the tiers below this one.
    earlier: dict[str, int]
    later: dict[str, int]

    def arranged(self, column: list[str]) -> list[str]:
        return column if self.rows is None else [column[row] for row in self.rows]


_NOWHERE = Placement("", [], [], [], {}, {})
_UNKNOWN = -1
_MOST_INHERITED = 10_000_000  # unaligned slots, counted again for each tier below their own


def place_tiers(
    names: list[str], parents: list[str], columns: list[Columns], times: dict[str, int]
) -> dict[str, Placement]:
    tiers = dict(zip(names, columns, strict=True))
    parent_of = _real_parents(dict(zip(names, parents, strict=True)), tiers)

    children = defaultdict(list)
    for name, parent in parent_of.items():
        children[parent].append(name)

    parents_first = children[""]
    for name in parents_first:
        parents_first += children[name]
    if len(parents_first) < len(names):
        raise BadFile("Some tiers are each other's parents.")

    placed: dict[str, Placement] = {}
    inherited = 0
    for name in parents_first:
        parent, tier = parent_of[name], tiers[name]
        above = placed.get(parent, _NOWHERE)
        if tier.refers:
            ids = above.arranged(tiers[parent].ids) if parent else []
            placed[name] = _place_references(tier, parent, above, ids)
        else:
            inherited += len(above.earlier) + len(above.later)
            if inherited > _MOST_INHERITED:
                raise BadFile("Too many tiers depend on too many time slots that are not aligned.")
            placed[name] = _place_aligned(tier, parent, above, times)
    return placed


def _real_parents(stated: dict[str, str], tiers: dict[str, Columns]) -> dict[str, str]:
    """PARENT_REF may be missing or misspelt. The references themselves then show the parent."""
    parents = {name: one if one in tiers and one != name else "" for name, one in stated.items()}
    orphans = [name for name, parent in parents.items() if not parent and tiers[name].refers]

    holders = defaultdict(list)
    for name, tier in tiers.items() if orphans else ():
        for annotation in set(tier.ids):
            holders[annotation].append(name)

    for name in orphans:
        referred = (holders.get(reference, ()) for reference in set(tiers[name].references))
        found = Counter(chain.from_iterable(referred))
        del found[name]
        best = found.most_common(2)
        if len(best) == 1 or (best and best[0][1] > best[1][1]):
            parents[name] = best[0][0]
    return parents


def _place_aligned(
    tier: Columns, parent: str, above: Placement, times: dict[str, int]
) -> Placement:
    slots = list(zip(tier.column(b"TIME_SLOT_REF1"), tier.column(b"TIME_SLOT_REF2"), strict=True))
    backwards = {end: start for start, end in slots if end not in times}
    forwards = {start: end for start, end in slots if start not in times}
    earlier, steps = _follow(backwards, times, above.earlier)
    later, _ = _follow(forwards, times, above.later)

    found = []
    for row, (first, last) in enumerate(slots):
        start = times[first] if first in times else earlier.get(first)
        end = times[last] if last in times else later.get(last)
        if start is not None and end is not None and start < end:
            found.append((start, end, steps.get(first, 0), row, first in times))
    found.sort()

    spans: list[Span] = []
    units = []
    for start, end, _, _, starts_aligned in found:
        if starts_aligned or not spans or spans[-1] != (start, end):
            spans.append(Span(start, end))
        units.append(len(spans) - 1)
    return Placement(parent, [each[3] for each in found], units, spans, earlier, later)


def _follow(
    links: dict[str, str], times: dict[str, int], inherited: dict[str, int]
) -> tuple[dict[str, int], dict[str, int]]:
    """For each unaligned slot, the first time that its chain of links reaches, and how far off."""
    reached = dict(inherited)
    steps: dict[str, int] = {}

    for slot in links:
        trail = []
        while slot in links and slot not in steps:
            steps[slot] = 0
            trail.append(slot)
            slot = links[slot]

        for link in reversed(trail):
            steps[link] = steps.get(slot, 0) + 1
            time = times[slot] if slot in times else reached.get(slot)
            if time is not None:
                reached[link] = time
            slot = link
    return reached, steps


def _place_references(tier: Columns, parent: str, above: Placement, ids: list[str]) -> Placement:
    if tier.references == ids:
        return above._replace(parent=parent, rows=None)

    position = dict(zip(ids, range(len(ids)), strict=True))
    if len(position) == len(ids):
        targets = [position.get(reference, _UNKNOWN) for reference in tier.references]
    else:
        targets = list(_among_duplicates(tier, ids))

    rows = None
    ranks = _ranks(tier)
    if ranks or _UNKNOWN in targets or targets != sorted(targets):
        rows = [row for row, target in enumerate(targets) if target != _UNKNOWN]
        rows.sort(key=lambda row: (targets[row], ranks.get(tier.ids[row], 0)))
        targets = [targets[row] for row in rows]

    units = list(map(above.units.__getitem__, targets))
    return above._replace(parent=parent, rows=rows, units=units)


def _among_duplicates(tier: Columns, ids: list[str]) -> Iterator[int]:
    """A repeated id is paired off in order, if it is referred to just as often as it occurs."""
    positions = defaultdict(list)
    for index, name in enumerate(ids):
        positions[name].append(index)

    pairs = list(zip(tier.references, tier.previous, strict=True))
    expected = Counter(reference for reference, previous in pairs if not previous)
    seen: Counter[str] = Counter()
    for reference, previous in pairs:
        seen[reference] += not previous
        options = positions[reference]
        if len(options) == 1:
            yield options[0]
        elif options and len(options) == expected[reference]:
            yield options[seen[reference] - 1]
        else:
            yield _UNKNOWN


def _ranks(tier: Columns) -> dict[str, int]:
    """Each piece's place in its PREVIOUS_ANNOTATION chain, unless the file lists them in order."""
    if len(set(tier.references)) == len(tier.references):
        return {}

    listed_before = compress(["", *tier.ids], tier.previous)
    if list(listed_before) == list(filter(None, tier.previous)):
        return {}

    links = {name: given for name, given in zip(tier.ids, tier.previous, strict=True) if given}
    return _follow(links, {}, {})[1]
