"""Carry a line, with all that depends on it, over to another speaker's tiers."""

from corpus.pipeline.annotations.model import unique_names
from corpus.pipeline.write_back.declarations import declared_type
from corpus.pipeline.write_back.graph import Graph, Kind, Node, Tier
from corpus.pipeline.write_back.reshaping import absorb, rewrite
from corpus.pipeline.write_back.tier_names import renamed, speaker_in
from corpus.pipeline.write_back.words import text_of


class Route:
    """From one transcription tier to another, which is added if the file lacks it.

    Both paths lead from the tier that holds a line's times down to the transcription.
    """

    def __init__(self, graph: Graph, source: list[Tier], name: str) -> None:
        self._graph = graph
        self._names = source[-1].name, name
        self._counterparts: dict[tuple[Tier, Tier | None], Tier] = {}

        known = graph.tiers.get(name)
        self._line = known.lineage if known else []
        self._speaker = known.element.get("PARTICIPANT", "") if known else speaker_in(*self._names)
        if not known:
            for tier in source[-1].lineage:
                parent = self._line[-1] if self._line else None
                self._line.append(self._counterpart(tier, parent))

        self.source = source
        timed = max((n for n, tier in enumerate(self._line) if tier.kind.is_timed), default=0)
        self.path = self._line[-len(source) :]
        self.is_alike = self.path[0].kind.is_timed and _kinds(self.path[1:]) == _kinds(source[1:])
        if not self.is_alike:
            self.path = self._line[timed:]

    def carry(self, holder: Node) -> Node:
        """The line's holder on the new tiers. The old one must have been detached."""
        if self.path == self.source:
            return holder
        if not self.is_alike:
            return self._rebuilt(holder)

        self._move(holder, self.path[0])
        return holder

    def _move(self, node: Node, tier: Tier) -> None:
        stays, node.tier = node.tier is tier, tier
        groups, node.children = node.children, {}

        for old, group in groups.items():
            if self.is_alike and old in self.source:
                new = self.path[self.source.index(old)]
            else:
                new = old if stays else self._counterpart(old, tier)
            self._hang(group, node, new)

    def _hang(self, group: list[Node], parent: Node, tier: Tier) -> None:
        for child in group:
            self._move(child, tier)
            if tier.kind is Kind.ASSOCIATION and parent.children.get(tier):
                absorb(self._graph, parent.children[tier][0], child)
            else:
                parent.adopt(child)

    def _rebuilt(self, old: Node) -> Node:
        """The two speakers' tiers are laid out differently, so the line is written anew."""
        holder = Node(self.path[0], span=old.span, start=old.start, end=old.end)
        rewrite(self._graph, holder, self.path, text_of(old.below(self.source[1:])))

        hosts = [holder]
        for tier in self.path[1:]:
            if tier.kind is not Kind.ASSOCIATION:
                break
            hosts.append(hosts[-1].grow([tier]))

        self._dissolve(old, hosts)
        return holder

    def _dissolve(self, node: Node, hosts: list[Node]) -> None:
        """Hand its dependants to the hosts. A text of its own, such as a number, becomes one."""
        self._graph.removed[node] = hosts[-1] if node.tier is self.source[-1] else hosts[0]
        if node.text and node.tier is not self.source[-1]:
            tier = self._counterpart(node.tier, hosts[0].tier, Kind.ASSOCIATION)
            self._hang([Node(tier, node.text)], hosts[0], tier)

        for tier, group in node.children.items():
            if tier in self.source and len(group) == 1:
                self._dissolve(group[0], hosts)
            elif group:
                matching = (host for host in hosts if self._existing(tier, host.tier, tier.kind))
                host = next(matching, hosts[0])
                self._hang(group, host, self._counterpart(tier, host.tier))

    def _existing(self, tier: Tier, parent: Tier | None, kind: Kind) -> Tier | None:
        """Only the name can tell: a translation and a note are often of one type."""
        wanted = renamed(tier.name, *self._names).casefold()
        for other in self._graph.tiers.values():
            fits = other.parent is parent and other.kind is kind and other not in self._line
            if fits and other.name.casefold() == wanted:
                return other
        return None

    def _counterpart(self, tier: Tier, parent: Tier | None, kind: Kind | None = None) -> Tier:
        if (tier, parent) not in self._counterparts:
            kind = kind or tier.kind
            is_named = tier.name == self._names[0] and self._names[1] not in self._graph.tiers
            found = None if is_named else self._existing(tier, parent, kind)
            self._counterparts[tier, parent] = found or self._added(tier, parent, kind)
        return self._counterparts[tier, parent]

    def _added(self, model: Tier, parent: Tier | None, kind: Kind) -> Tier:
        attributes = dict(model.element.items())
        attributes.pop("PARTICIPANT", "")
        if self._speaker:
            attributes["PARTICIPANT"] = self._speaker
        if kind is not model.kind:
            attributes["LINGUISTIC_TYPE_REF"] = declared_type(self._graph.root, kind)

        name = unique_names([*self._graph.tiers, renamed(model.name, *self._names)])[-1]
        tier = self._graph.add_tier(name, kind, parent, attributes)
        tier.controlled = model.controlled
        return tier


def _kinds(tiers: list[Tier]) -> list[Kind]:
    return [tier.kind for tier in tiers]
