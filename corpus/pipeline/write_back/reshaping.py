"""Turn the annotations that hold some lines into those that hold the corrected lines."""

from collections.abc import Collection, Sequence
from itertools import takewhile

from corpus.pipeline.spans import Span
from corpus.pipeline.write_back.fitting import fit
from corpus.pipeline.write_back.graph import Graph, Kind, Node, Tier
from corpus.pipeline.write_back.lines import Line
from corpus.pipeline.write_back.words import retext, spread


def reshape(
    graph: Graph, holders: list[Node], path: list[Tier], lines: Sequence[Line]
) -> list[Node]:
    """A holder for each line. `path` leads from the holders' tier to the transcription."""
    whole = _undivided(holders, path)
    cells = _cells(holders, path, whole)
    starts, ends = [each.start for each in holders], [each.end for each in holders]
    timed = [child for each in holders for child in _with_own_times(each, whole, path)]

    results = [Node(path[0]) for _ in lines]
    taken: set[int] = set()
    for holder, place in zip(holders, _heirs(holders, lines), strict=True):
        if place in taken:
            absorb(graph, results[place], holder, whole)
        else:
            results[place] = holder
            taken.add(place)

    if len(lines) > 1:
        _deal_by_time(timed, results, whole, lines)
    _write(graph, results, path, whole, cells, [line.text for line in lines])

    for result, (_, span, _) in zip(results, lines, strict=True):
        start = next((slot for slot in starts if slot.time == span.start), result.start)
        end = next((slot for slot in ends if slot.time == span.end), result.end)
        fit(result, start.at(span.start), end.at(span.end), span, path)
    return results


def rewrite(graph: Graph, holder: Node, path: list[Tier], text: str) -> None:
    """Change the text alone."""
    whole = _undivided([holder], path)
    _write(graph, [holder], path, whole, _cells([holder], path, whole), [text])
    if any(tier.kind.is_timed for tier in path[len(whole) :]):
        fit(holder, holder.start, holder.end, holder.span, path)


def absorb(graph: Graph, node: Node, other: Node, single: Collection[Tier] = ()) -> None:
    """Join two annotations of one tier, and those of their dependants that must stay single."""
    if not (node.tier.controlled and node.text == other.text):
        node.text = f"{node.text} {other.text}".strip()
    graph.removed[other] = node

    for tier, group in other.children.items():
        for child in group:
            own = node.children.get(tier)
            if own and (tier.kind is Kind.ASSOCIATION or tier in single):
                absorb(graph, own[0], child, single)
            else:
                node.adopt(child)


def _undivided(holders: list[Node], path: list[Tier]) -> list[Tier]:
    """The start of the path, as far as each line is one annotation."""

    def is_single(tier: Tier) -> bool:
        steps = path[1 : path.index(tier) + 1]
        one_each = all(len(holder.below(steps)) <= 1 for holder in holders)
        return one_each and not (tier.kind is Kind.SYMBOLIC_PARTS and tier.has_parts)

    return list(takewhile(is_single, path))


def _cells(holders: list[Node], path: list[Tier], whole: list[Tier]) -> list[Node]:
    return [cell for holder in holders for cell in holder.below(path[1 : len(whole) + 1])]


def _write(
    graph: Graph,
    holders: list[Node],
    path: list[Tier],
    whole: list[Tier],
    cells: list[Node],
    texts: list[str],
) -> None:
    lines = [(holder.grow(whole[1:]), text) for holder, text in zip(holders, texts, strict=True)]
    if whole == path:
        for node, text in lines:
            retext([node], text)
    else:
        spread(graph, cells, path[len(whole) :], lines)


def _heirs(holders: list[Node], lines: Sequence[Line]) -> list[int]:
    """For each holder, the line that gets its dependants: the first piece that came of it."""
    if len(holders) == len(lines):
        return list(range(len(lines)))
    if len(holders) == 1:
        return [0]

    def heir(span: Span) -> int:
        for place, line in enumerate(lines):
            if 2 * span.overlap(line.span) >= min(span.length, line.span.length):
                return place
        return _nearest(span, lines)

    return [heir(holder.span) for holder in holders]


def _nearest(span: Span, lines: Sequence[Line]) -> int:
    shared = [min(span.end, line.span.end) - max(span.start, line.span.start) for line in lines]
    return shared.index(max(shared))


def _with_own_times(holder: Node, whole: list[Tier], path: list[Tier]) -> list[Node]:
    """Dependants that are aligned to a part of the line, and so belong where they are heard."""
    found: list[Node] = []
    for depth in range(len(whole)):
        for tier, group in holder.grow(whole[1 : depth + 1]).children.items():
            if tier not in path and all(child.is_aligned for child in group):
                found += [child for child in group if child.span != holder.span]
    return found


def _deal_by_time(
    timed: list[Node], results: list[Node], whole: list[Tier], lines: Sequence[Line]
) -> None:
    groups = {}
    for child in timed:
        child.detach()
        steps = [tier for tier in whole[1:] if tier in child.tier.lineage]
        parent = results[_nearest(child.span, lines)].grow(steps)
        parent.adopt(child)
        groups[parent, child.tier] = parent.children[child.tier]

    for group in groups.values():
        group.sort(key=lambda child: child.span.start)
