"""Carry out the plans that change times or speakers."""

from corpus.pipeline.spans import Span
from corpus.pipeline.write_back.fitting import close_gaps, fit
from corpus.pipeline.write_back.graph import Graph, Kind, Node, Slot, Tier
from corpus.pipeline.write_back.pauses import give_way
from corpus.pipeline.write_back.plans import Plan
from corpus.pipeline.write_back.reshaping import reshape
from corpus.pipeline.write_back.timeline import Timeline

_Groups = dict[tuple[Node, Tier], None]  # an ordered set of parents' children on a tier


def carry_out(graph: Graph, plans: list[Plan]) -> None:
    groups: _Groups = {}
    for plan in plans:
        for holder in plan.holders:
            if holder.parent:
                groups[holder.parent, holder.tier] = None
            holder.detach()

    placed = [holder for plan in plans for holder in _corrected(graph, plan)]
    for holder in placed:
        _attach(graph, holder, groups)

    for parent, tier in sorted(groups, key=lambda group: len(group[1].lineage)):
        parent.children[tier].sort(key=lambda child: child.span.start)
        if tier.kind is Kind.TIME_PARTS:
            close_gaps(parent, tier)
    graph.changed += placed + [parent for parent, _ in groups]

    tops = Timeline((top.span, top) for top in dict.fromkeys(each.top for each in placed))
    for pause in dict.fromkeys(node for plan in plans for node in plan.displaced):
        lines = [top for top in tops.overlapping(pause.span) if top.tier is pause.tier]
        give_way(graph, pause, lines)


def _corrected(graph: Graph, plan: Plan) -> list[Node]:
    gathered = [route.carry(each) for route, each in zip(plan.inward, plan.holders, strict=True)]
    reshaped = reshape(graph, gathered, plan.inward[0].path, plan.lines)

    results = []
    for route, holder in zip(plan.outward, reshaped, strict=True):
        results.append(route.carry(holder))
        if route.path != route.source:
            # A slot shared with the old neighbour would tie two speakers' lines together.
            start, end = (Slot(s.time, replaces=s.name or s.replaces) for s in holder.slots)
            fit(results[-1], start, end, holder.span, route.path)
    return results


def _attach(graph: Graph, node: Node, groups: _Groups) -> None:
    """Put it in the parent at its time, which is widened or made as the plan foresaw."""
    if node.tier.parent is None:
        return

    parent = node.parent or _parent(graph, node.tier.parent, node.span)
    if node.parent is None:
        parent.adopt(node)
    groups[parent, node.tier] = None

    span = Span(min(parent.span.start, node.span.start), max(parent.span.end, node.span.end))
    if span != parent.span or not parent.is_aligned:
        lines = parent.children.pop(node.tier)
        fit(parent, parent.start.at(span.start), parent.end.at(span.end), span)
        parent.children[node.tier] = lines
        _attach(graph, parent, groups)


def _parent(graph: Graph, tier: Tier, span: Span) -> Node:
    around = graph.timeline(tier).overlapping(span)
    return around[0] if around else Node(tier, span=span)
