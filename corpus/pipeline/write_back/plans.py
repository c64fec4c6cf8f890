"""Decide which corrections can be written in place, before any of them is.

They are judged together: one line may take the time that its neighbour gives up.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from corpus.pipeline.spans import Span
from corpus.pipeline.write_back.fitting import least_length
from corpus.pipeline.write_back.graph import Graph, Node, Tier
from corpus.pipeline.write_back.lines import Line
from corpus.pipeline.write_back.sources import Source
from corpus.pipeline.write_back.speakers import Route
from corpus.pipeline.write_back.timeline import Timeline


class Claim(NamedTuple):
    """Time that a correction needs on a tier."""

    tier: Tier
    span: Span


@dataclass(eq=False, slots=True)
class Plan:
    lines: tuple[Line, ...]
    holders: list[Node] = field(default_factory=list)
    inward: list[Route] = field(default_factory=list)  # for each holder, to the first one's tiers
    outward: list[Route] = field(default_factory=list)  # for each line, from there to its own
    claims: list[Claim] = field(default_factory=list)
    parents: list[Node] = field(default_factory=list)  # that the lines leave or go into
    is_possible: bool = False


class Planner:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._routes: dict[tuple[Tier, Tier, str], Route] = {}

    def plan(self, sources: list[Source], lines: tuple[Line, ...]) -> Plan:
        """As if there were no other correction, and no neighbour in the way."""
        plan = Plan(lines, _holders(sources))
        if not plan.holders:
            return plan

        paths = [source.path(holder) for source, holder in zip(sources, plan.holders, strict=True)]
        plan.inward = [self._route(path, paths[0][-1].name) for path in paths]
        plan.outward = [self._route(paths[0], line.tier) for line in lines]
        plan.parents = [holder.parent for holder in plan.holders if holder.parent]

        routes = zip(plan.outward, lines, strict=True)
        plan.is_possible = (
            all(route.path == paths[0] for route in plan.inward)
            and all(_is_open(route, plan.holders) for route in plan.inward + plan.outward)
            and sum(map(least_length, plan.holders)) <= min(line.span.length for line in lines)
            and all(self._claim(plan, route.path[0], line.span) for route, line in routes)
        )
        return plan

    def _route(self, path: list[Tier], name: str) -> Route:
        key = (path[0], path[-1], name)
        if key not in self._routes:
            self._routes[key] = Route(self._graph, path, name)
        return self._routes[key]

    def _claim(self, plan: Plan, tier: Tier, span: Span) -> bool:
        """A line on a dependent tier needs one parent around it: as it is, widened, or new."""
        plan.claims.append(Claim(tier, span))

        while tier.parent:
            tier = tier.parent
            around = self._graph.timeline(tier).overlapping(span)
            if len(around) > 1 or not tier.kind.is_timed:
                return False
            if not all(parent.is_aligned for parent in around):
                return False

            plan.parents += around
            had = around[0].span if around else Span(span.end, span.end)
            added = (Span(span.start, had.start), Span(had.end, span.end))
            plan.claims += [Claim(tier, each) for each in added if each.length > 0]
        return True


def _holders(sources: list[Source]) -> list[Node]:
    """The highest of each, so that a parent with a line's own times moves with it."""
    if all(source.holders for source in sources):
        for height in (-1, 0):
            holders = [source.holders[height] for source in sources]
            pairs = zip(sources, holders, strict=True)
            tiers = {(source.pieces[0].tier, holder.tier) for source, holder in pairs}
            if len(dict(tiers)) == len(tiers):
                return holders
    return []


def _is_open(route: Route, holders: list[Node]) -> bool:
    """Where both speakers' tiers hang from one parent, the other's must be empty there."""
    if route.path == route.source:
        return True
    if route.path[0] is not route.source[0]:
        return route.path[0].kind.is_timed

    there = (node for holder in holders for node in holder.below(route.path[1:]))
    return route.is_alike and not any(node.text for node in there)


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
            found = graph.timeline(tier).overlapping(span)
            plan.is_possible &= all(n in movers or _overlapped(plan, n, span) for n in found)
            claims[tier].append((span, plan))

    timelines = {tier: Timeline(each) for tier, each in claims.items()}
    _fall_back([plan for plan in plans if not plan.is_possible], movers, timelines)

    # Of two that want the same time, one that only keeps what it had comes first.
    for plan in sorted(plans, key=_keeps_to_its_own):
        if plan.is_possible and any(_is_contested(plan, c, timelines[c.tier]) for c in plan.claims):
            plan.is_possible = False
            _fall_back([plan], movers, timelines)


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
