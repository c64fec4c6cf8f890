"""What a correction of times or speakers needs, worked out before anything is changed."""

from dataclasses import dataclass, field
from typing import NamedTuple

from corpus.pipeline.spans import Span
from corpus.pipeline.write_back.fitting import least_length
from corpus.pipeline.write_back.graph import Graph, Node, Tier
from corpus.pipeline.write_back.lines import Line
from corpus.pipeline.write_back.sources import Source
from corpus.pipeline.write_back.speakers import Route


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
    displaced: list[Node] = field(default_factory=list)  # pauses that the lines reach into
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
