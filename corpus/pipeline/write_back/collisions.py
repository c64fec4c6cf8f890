"""Judge plans together, since one line may take the time that its neighbour gives up."""

from collections import defaultdict

from corpus.pipeline.spans import Span
from corpus.pipeline.write_back.graph import Graph, Node, Tier
from corpus.pipeline.write_back.pauses import can_give_way
from corpus.pipeline.write_back.plans import Claim, Plan
from corpus.pipeline.write_back.timeline import Timeline


def settle(graph: Graph, plans: list[Plan]) -> None:
    """Rule out the plans that would collide with the file or with each other."""
    movers: dict[Node, Plan] = {}
    for plan in plans:
        plan.is_possible &= not any(holder in movers for holder in plan.holders)
        if plan.is_possible:
            movers.update(dict.fromkeys(plan.holders, plan))

    claims: dict[Tier, list[tuple[Span, Plan]]] = defaultdict(list)
    for plan in plans:
        plan.is_possible &= not any(n in movers for each in plan.parents for n in each.lineage)
        for tier, span in plan.claims:
            claims[tier].append((span, plan))

    _meet_neighbours(graph, plans, movers)
    timelines = {tier: Timeline(each) for tier, each in claims.items()}
    _fall_back([plan for plan in plans if not plan.is_possible], movers, timelines)

    # Of two that want the same time, one that only keeps what it had comes first.
    for plan in sorted(plans, key=_keeps_to_its_own):
        if plan.is_possible and any(_is_contested(plan, c, timelines[c.tier]) for c in plan.claims):
            plan.is_possible = False
            _fall_back([plan], movers, timelines)


def _meet_neighbours(graph: Graph, plans: list[Plan], movers: dict[Node, Plan]) -> None:
    """An annotation that no plan moves either gives way or rules out those that reach into it."""
    in_the_way: dict[Node, list[tuple[Span, Plan]]] = defaultdict(list)
    for plan in plans:
        for tier, span in plan.claims:
            for node in graph.timeline(tier).overlapping(span):
                if node not in movers and not _overlapped(plan, node, span):
                    in_the_way[node].append((span, plan))

    parents = {parent.top for plan in plans for parent in plan.parents}
    for node, wanted in in_the_way.items():
        gives_way = node not in parents and can_give_way(node, [span for span, _ in wanted])
        for _, plan in wanted:
            plan.is_possible &= gives_way
            plan.displaced.append(node)


def _fall_back(
    failed: list[Plan], movers: dict[Node, Plan], timelines: dict[Tier, Timeline[Plan]]
) -> None:
    """Their lines stay where they were, in the way of any plan that counted on that time."""
    for plan in failed:
        for holder in plan.holders:
            if movers.get(holder) is not plan or holder.tier not in timelines:
                continue
            for other in timelines[holder.tier].overlapping(holder.span):
                spans = [span for tier, span in other.claims if tier is holder.tier]
                if other.is_possible and not all(_overlapped(other, holder, s) for s in spans):
                    other.is_possible = False
                    failed.append(other)


def _overlapped(plan: Plan, node: Node, span: Span) -> bool:
    """Whether the file had this overlap already, if there is one. Scripts leave some."""
    shared = Span(max(span.start, node.span.start), min(span.end, node.span.end))
    return shared.length <= 0 or _had(plan, Claim(node.tier, shared))


def _had(plan: Plan, claim: Claim) -> bool:
    own = (holder.span for holder in plan.holders if holder.tier is claim.tier)
    return any(span.overlap(claim.span) == claim.span.length for span in own)


def _keeps_to_its_own(plan: Plan) -> bool:
    return all(_had(plan, claim) for claim in plan.claims)


def _is_contested(plan: Plan, claim: Claim, timeline: Timeline[Plan]) -> bool:
    rivals = [other for other in timeline.overlapping(claim.span) if other.is_possible]
    return rivals.count(plan) > 1 or (len(rivals) > 1 and not _keeps_to_its_own(plan))
