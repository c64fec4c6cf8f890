"""Lines that cannot be written in place go on tiers of their own."""

from itertools import count

from lxml import etree

from corpus.pipeline.write_back.graph import Graph, Kind, Node, Slot, Tier
from corpus.pipeline.write_back.lines import Line
from corpus.pipeline.xml_files import Element


def set_aside(graph: Graph, lines: list[Line]) -> None:
    """Lines that overlap each other take further tiers."""
    added: dict[str, dict[Tier, int]] = {}

    for name, span, text in sorted(lines):
        ends = added.setdefault(name, {})
        tier = next((tier for tier, end in ends.items() if end <= span.start), None)
        tier = tier or _add_tier(graph, name)
        ends[tier] = span.end
        graph.changed.append(Node(tier, text, span, start=Slot(span.start), end=Slot(span.end)))


def _add_tier(graph: Graph, name: str) -> Tier:
    options = (f"{name} (corrected{f' {n}' if n > 1 else ''})" for n in count(1))
    free = next(option for option in options if option not in graph.tiers)

    attributes = {"LINGUISTIC_TYPE_REF": declared_type(graph.root, "")}
    if name in graph.tiers:
        model = graph.tiers[name].element.items()
        attributes |= {key: value for key, value in model if key in ("PARTICIPANT", "LANG_REF")}
    return graph.add_tier(free, Kind.TOP, None, attributes)


def declared_type(root: Element, constraint: str) -> str:
    """The name of a type for free text under the constraint, added if the file has none."""
    types = {each.get("LINGUISTIC_TYPE_ID", ""): each for each in root.iterfind("LINGUISTIC_TYPE")}
    alignable = "false" if constraint else "true"
    for name, each in types.items():
        rules = (each.get("CONSTRAINTS", ""), each.get("TIME_ALIGNABLE", alignable))
        if rules == (constraint, alignable) and not each.get("CONTROLLED_VOCABULARY_REF"):
            return name

    name = next(name for n in count(1) if (name := f"corrected-{n}") not in types)
    element = etree.Element("LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=name, TIME_ALIGNABLE=alignable)
    before = root.xpath("HEADER | TIME_ORDER | TIER | LINGUISTIC_TYPE")
    root.insert(root.index(before[-1]) + 1 if before else 0, element)
    return name
