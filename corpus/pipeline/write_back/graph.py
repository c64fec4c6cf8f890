"""An ELAN file's annotations as trees that can be edited: each under its parent annotation."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from lxml import etree

from corpus.pipeline.annotations.eaf_columns import Columns, read_slots
from corpus.pipeline.annotations.eaf_times import Placement, place_tiers
from corpus.pipeline.annotations.model import check_size, unique_names
from corpus.pipeline.spans import Span
from corpus.pipeline.text import nfc
from corpus.pipeline.write_back.timeline import Timeline
from corpus.pipeline.xml_files import Element


class Kind(Enum):
    """How a tier's annotations stand to their parent's: ELAN's stereotypes."""

    TOP = auto()
    INCLUDED = auto()
    TIME_PARTS = auto()
    SYMBOLIC_PARTS = auto()
    ASSOCIATION = auto()

    @property
    def is_timed(self) -> bool:
        return self in (Kind.TOP, Kind.INCLUDED, Kind.TIME_PARTS)


@dataclass(eq=False, slots=True)
class Slot:
    """Others may share a slot, so its time never changes. A new slot `replaces` it."""

    time: int | None = None
    name: str = ""
    replaces: str = ""

    def at(self, time: int) -> "Slot":
        return self if time == self.time else Slot(time, replaces=self.name)


@dataclass(eq=False, slots=True)
class Tier:
    name: str
    element: Element
    kind: Kind
    parent: "Tier | None" = None
    controlled: bool = False
    is_added: bool = False
    has_parts: bool = False  # some tiers are typed as subdivisions, yet hold whole lines
    nodes: "list[Node]" = field(default_factory=list)  # as the file had them, in order of time
    units: "list[list[Node]]" = field(default_factory=list)  # the nodes that are read as one

    @property
    def lineage(self) -> "list[Tier]":
        """From its top-level tier down to itself."""
        return [*self.parent.lineage, self] if self.parent else [self]


@dataclass(eq=False, slots=True)
class Node:
    """An annotation."""

    tier: Tier
    text: str = ""
    span: Span = Span(0, 0)  # noqa: RUF009 - the nearest aligned span, as the reader finds it
    element: Element | None = None
    start: Slot = field(default_factory=Slot)  # the slots count only on a timed tier
    end: Slot = field(default_factory=Slot)
    parent: "Node | None" = None
    children: "dict[Tier, list[Node]]" = field(default_factory=dict)

    @property
    def top(self) -> "Node":
        return self.parent.top if self.parent else self

    @property
    def lineage(self) -> "list[Node]":
        return [*self.parent.lineage, self] if self.parent else [self]

    @property
    def slots(self) -> tuple[Slot, Slot]:
        return self.start, self.end

    @property
    def is_aligned(self) -> bool:
        return self.tier.kind.is_timed and None not in (self.start.time, self.end.time)

    def read(self, attribute: str) -> str:
        return "" if self.element is None else self.element.get(attribute, "")

    def below(self, path: list[Tier]) -> "list[Node]":
        """Its dependants on the last of a path of tiers, each the child of the one before."""
        level = [self]
        for tier in path:
            level = [child for node in level for child in node.children.get(tier, ())]
        return level

    def grow(self, path: list[Tier]) -> "Node":
        """The first of those, added along with its parents if need be."""
        node = self
        for tier in path:
            node = next(iter(node.children.get(tier, ())), None) or node.adopt(Node(tier))
        return node

    def family(self) -> "Iterator[Node]":
        """Itself and all that depends on it, parents first."""
        yield self
        for group in self.children.values():
            for child in group:
                yield from child.family()

    def adopt(self, child: "Node") -> "Node":
        child.parent = self
        self.children.setdefault(child.tier, []).append(child)
        return child

    def detach(self) -> None:
        if self.parent:
            self.parent.children[self.tier].remove(self)
            self.parent = None


class Graph:
    def __init__(self, root: Element) -> None:
        self.root = root
        self.tiers: dict[str, Tier] = {}
        self.changed: list[Node] = []  # each stands for its whole tree
        self.removed: dict[Node, Node] = {}  # with the annotation that takes its place
        self._timelines: dict[Tier, Timeline[Node]] = {}

        elements = list(root.iterchildren("TIER"))
        check_size(len(elements), sum(map(len, elements)))
        names = unique_names([_name(each, "TIER_ID") for each in elements])
        parents = [_name(each, "PARENT_REF") for each in elements]
        columns = [Columns(each) for each in elements]

        times = read_slots(root)
        self._slots = {name: Slot(time, name) for name, time in times.items()}
        declared = root.iterchildren("LINGUISTIC_TYPE")
        self._types = {_name(each, "LINGUISTIC_TYPE_ID"): each for each in declared}

        sources = dict(zip(names, zip(elements, columns, strict=True), strict=True))
        for name, placement in place_tiers(names, parents, columns, times).items():
            self._load(name, *sources[name], placement)

    def timeline(self, tier: Tier) -> Timeline[Node]:
        """The tier's annotations where the file had them."""
        if tier not in self._timelines:
            self._timelines[tier] = Timeline((node.span, node) for node in tier.nodes)
        return self._timelines[tier]

    def add_tier(
        self, name: str, kind: Kind, parent: Tier | None, attributes: dict[str, str]
    ) -> Tier:
        """It enters the file only if it is given an annotation."""
        element = etree.Element("TIER", attributes)
        element.set("TIER_ID", name)
        element.attrib.pop("PARENT_REF", "")
        if parent:
            element.set("PARENT_REF", parent.element.get("TIER_ID", parent.name))

        self.tiers[name] = Tier(name, element, kind, parent, is_added=True)
        return self.tiers[name]

    def _load(self, name: str, element: Element, columns: Columns, placement: Placement) -> None:
        declared = self._types.get(_name(element, "LINGUISTIC_TYPE_REF"))
        rules = {} if declared is None else dict(declared.items())
        parent = self.tiers.get(placement.parent)
        kind = _kind(columns, rules.get("CONSTRAINTS", "")) if parent else Kind.TOP
        tier = Tier(name, element, kind, parent, "CONTROLLED_VOCABULARY_REF" in rules)
        self.tiers[name] = tier

        annotations = list(element.iter("ALIGNABLE_ANNOTATION", "REF_ANNOTATION"))
        rows = range(len(annotations)) if placement.rows is None else placement.rows
        tier.units = [[] for _ in placement.spans]
        for row, unit in zip(rows, placement.units, strict=True):
            node = Node(tier, columns.texts[row], placement.spans[unit], annotations[row])
            if kind.is_timed:
                node.start = self._slot(annotations[row].get("TIME_SLOT_REF1", ""))
                node.end = self._slot(annotations[row].get("TIME_SLOT_REF2", ""))
            tier.nodes.append(node)
            tier.units[unit].append(node)

        if parent and kind.is_timed:
            self._link_by_time(tier, parent)
        elif parent:
            _link_by_reference(tier, parent)
            tier.has_parts = any(len(each.children.get(tier, ())) > 1 for each in parent.nodes)

    def _slot(self, name: str) -> Slot:
        return self._slots.setdefault(name, Slot(None, name))

    def _link_by_time(self, tier: Tier, parent: Tier) -> None:
        starting = {node.start: node for node in parent.nodes}
        holder_at: dict[Slot, Node] = {}

        for node in tier.nodes:
            # Unaligned neighbours all have one span, and only their slots tell them apart.
            holder = starting.get(node.start) or holder_at.get(node.start)
            if holder is None or not holder.span.overlap(node.span):
                near = self.timeline(parent).overlapping(node.span)
                holder = max(near, key=lambda each: each.span.overlap(node.span), default=None)
            if holder:
                holder.adopt(node)
                if node.end.time is None:
                    holder_at[node.end] = holder


def _kind(columns: Columns, constraint: str) -> Kind:
    """Scripts declare types carelessly, so the annotations themselves count first."""
    if columns.texts and not columns.refers:
        return Kind.TIME_PARTS if constraint == "Time_Subdivision" else Kind.INCLUDED
    if constraint == "Symbolic_Subdivision" or any(columns.previous):
        return Kind.SYMBOLIC_PARTS
    if columns.refers or constraint == "Symbolic_Association":
        return Kind.ASSOCIATION
    return Kind.TIME_PARTS if constraint == "Time_Subdivision" else Kind.INCLUDED


def _link_by_reference(tier: Tier, parent: Tier) -> None:
    """Within each unit, since a file may use one id twice."""
    for holders, nodes in zip(parent.units, tier.units, strict=False):
        by_id = {holder.read("ANNOTATION_ID"): holder for holder in holders}
        for node in nodes:
            by_id[node.read("ANNOTATION_REF")].adopt(node)


def _name(element: Element, attribute: str) -> str:
    return nfc(element.get(attribute, "")).strip()
