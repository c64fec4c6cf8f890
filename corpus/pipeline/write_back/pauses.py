"""Some files fill the time between lines with empty annotations or pause marks. They give way."""

from corpus.pipeline.spans import Span
from corpus.pipeline.write_back.fitting import fit, least_length
from corpus.pipeline.write_back.graph import Graph, Kind, Node

_PAUSES = {"", "<p:>", "<p>"}


def can_give_way(node: Node, taken: list[Span]) -> bool:
    """One that holds a mark may be shortened. Only an empty one may go altogether."""
    if node.tier.kind is not Kind.TOP or not node.is_aligned:
        return False

    texts = {each.text for each in node.family()}
    return texts == {""} or (texts <= _PAUSES and _left(node, taken).length >= least_length(node))


def give_way(graph: Graph, node: Node, lines: list[Node]) -> None:
    span = _left(node, [line.span for line in lines])
    if span.length < least_length(node):
        graph.removed.update(dict.fromkeys(node.family(), lines[0]))
    else:
        fit(node, node.start.at(span.start), node.end.at(span.end), span)
        graph.changed.append(node)


def _left(node: Node, taken: list[Span]) -> Span:
    """The longest part of it that is not taken."""
    parts = []
    start = node.span.start
    for span in sorted(taken):
        parts.append(Span(start, span.start))
        start = max(start, span.end)
    return max([*parts, Span(start, node.span.end)], key=lambda part: part.length)
