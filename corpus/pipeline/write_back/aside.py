"""Lines that cannot be written in place go on tiers of their own."""

from itertools import count

from corpus.pipeline.write_back.declarations import declared_type
from corpus.pipeline.write_back.graph import Graph, Kind, Node, Slot, Tier
from corpus.pipeline.write_back.lines import Line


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
    return add_free_tier(graph, free, like=name)


def add_free_tier(graph: Graph, name: str, like: str) -> Tier:
    """A top-level tier for any text, with the speaker and language of the tier `like`."""
    attributes = {"LINGUISTIC_TYPE_REF": declared_type(graph.root, Kind.TOP)}
    if like in graph.tiers:
        model = graph.tiers[like].element.items()
        attributes |= {key: value for key, value in model if key in ("PARTICIPANT", "LANG_REF")}
    return graph.add_tier(name, Kind.TOP, None, attributes)
