"""Give an annotation new times, and keep what depends on it within ELAN's constraints."""

from collections.abc import Collection

from corpus.pipeline.spans import Span
from corpus.pipeline.write_back.graph import Kind, Node, Slot, Tier


def least_length(node: Node) -> int:
    """Milliseconds that it takes for every timed dependant to keep one of its own."""
    lengths = (
        (sum if tier.kind.is_timed else max)(map(least_length, group))
        for tier, group in node.children.items()
        if group
    )
    return max(lengths, default=1)


def fit(node: Node, start: Slot, end: Slot, span: Span, filling: Collection[Tier] = ()) -> None:
    """On each of the `filling` tiers, the dependants must be read as one line over `span`."""
    node.start, node.end, node.span = start, end, span

    for tier, group in node.children.items():
        if not tier.kind.is_timed:
            for child in group:
                fit(child, start, end, span, filling)
        elif tier in filling:
            _fill(node, group, filling)
        else:
            _hold_inside(node, group, is_chain=tier.kind is Kind.TIME_PARTS)


def _fill(parent: Node, group: list[Node], filling: Collection[Tier]) -> None:
    start = parent.start
    for child in group:
        end = child.end if child.end.time is None else Slot()
        if child is group[-1]:
            end = parent.end

        if child.tier.kind is Kind.INCLUDED:
            start = start if start.time is None else child.start.at(start.time)
            end = end if end.time is None else child.end.at(end.time)
        fit(child, start, end, parent.span, filling)
        start = end


def _hold_inside(parent: Node, group: list[Node], is_chain: bool) -> None:
    """Move edges no further than they must go. A chain also runs from edge to edge, gapless."""
    lengths = [least_length(child) for child in group]
    earliest, latest = parent.span.start, parent.span.end - sum(lengths)
    end = parent.start

    for index, (child, length) in enumerate(zip(group, lengths, strict=True)):
        start = end if is_chain else _between(child.start, earliest, latest)
        first = earliest if start.time is None else start.time
        earliest, latest = first + length, latest + length

        if not is_chain:
            end = _between(child.end, earliest, latest)
        elif child is group[-1]:
            end = parent.end
        else:
            end = _between(group[index + 1].start, earliest, latest)

        fit(child, start, end, Span(first, latest if end.time is None else end.time))
        earliest = earliest if end.time is None else end.time


def _between(slot: Slot, earliest: int, latest: int) -> Slot:
    return slot if slot.time is None else slot.at(max(earliest, min(slot.time, latest)))


def close_gaps(parent: Node, tier: Tier) -> None:
    """A time subdivision may have no gaps, so an empty annotation takes up each."""
    parts = parent.children[tier]
    chain: list[Node] = []
    edge = parent.start

    for part in parts:
        if gap := _gap(parent, tier, edge, part.start):
            chain.append(gap)
        elif part.start is not edge:
            fit(part, edge, part.end, part.span)
        chain.append(part)
        edge = part.end

    if parts and (gap := _gap(parent, tier, edge, parent.end)):
        chain.append(gap)
    elif parts and edge is not parent.end:
        fit(parts[-1], parts[-1].start, parent.end, parts[-1].span)
    parent.children[tier] = chain


def _gap(parent: Node, tier: Tier, start: Slot, end: Slot) -> Node | None:
    if start.time is None or end.time is None or start.time >= end.time:
        return None
    return Node(tier, span=Span(start.time, end.time), start=start, end=end, parent=parent)
