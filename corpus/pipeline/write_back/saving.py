"""Put a graph's changes into its XML tree."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from lxml import etree

from corpus.pipeline.write_back.declarations import declare
from corpus.pipeline.write_back.graph import Graph, Kind, Node, Tier
from corpus.pipeline.write_back.slots import save_slots, slots_in_use
from corpus.pipeline.xml_files import Element

_IDS = "TIER/*/*/@ANNOTATION_ID"
_LAST_ID = "HEADER/PROPERTY[@NAME='lastUsedAnnotationId']"


def save(graph: Graph) -> None:
    root = graph.root
    used_before = slots_in_use(root)
    tops = dict.fromkeys(node.top for node in graph.changed)
    trees = sorted((top for top in tops if top not in graph.removed), key=lambda top: top.span)
    nodes = [node for top in trees for node in top.family()]

    slot_names = _unused(root.xpath("TIME_ORDER/*/@TIME_SLOT_ID") + list(used_before), "ts")
    elements = _elements(root, nodes)
    for node in nodes:
        _write_text(node, elements[node])
        _write_references(node, elements)

    _remove(graph, elements)
    _arrange(graph, trees, elements)
    timed = [(node, elements[node]) for node in nodes if node.tier.kind.is_timed]
    save_slots(root, timed, used_before, slot_names)


def _unused(names: list[str], prefix: str) -> Iterator[str]:
    numbered = (re.fullmatch(rf"{prefix}([0-9]{{1,18}})", name) for name in names)
    highest = max((int(match[1]) for match in numbered if match), default=0)
    return (f"{prefix}{number}" for number in count(highest + 1))


def _elements(root: Element, nodes: list[Node]) -> dict[Node, Element]:
    """ELAN numbers its next annotation from lastUsedAnnotationId, which must keep up."""
    last = root.find(_LAST_ID)
    recorded = "" if last is None else (last.text or "").strip()
    names = _unused([*root.xpath(_IDS), f"a{recorded}"], "a")

    elements = {}
    for node in nodes:
        tag = "ALIGNABLE_ANNOTATION" if node.tier.kind.is_timed else "REF_ANNOTATION"
        if node.element is None:
            name = next(names)
            node.element = etree.SubElement(etree.Element("ANNOTATION"), tag, ANNOTATION_ID=name)
            etree.SubElement(node.element, "ANNOTATION_VALUE")
            if last is not None:
                last.text = name.removeprefix("a")
        elements[node] = node.element
    return elements


def _wrapper(element: Element) -> Element:
    return next(element.iterancestors())


def _write_text(node: Node, element: Element) -> None:
    value = element.find("ANNOTATION_VALUE")
    if node.text == ("" if value is None else "".join(value.itertext()).strip()):
        return

    if value is None:
        value = etree.SubElement(element, "ANNOTATION_VALUE")
    del value[:]
    value.text = node.text

    # ELAN would show the vocabulary's entry in place of the new text.
    element.attrib.pop("CVE_REF", "")


def _write_references(node: Node, elements: dict[Node, Element]) -> None:
    for tier, group in node.children.items():
        if tier.kind.is_timed:
            continue

        previous = ""
        for element in map(elements.__getitem__, group):
            element.set("ANNOTATION_REF", elements[node].get("ANNOTATION_ID", ""))
            if previous and tier.kind is Kind.SYMBOLIC_PARTS:
                element.set("PREVIOUS_ANNOTATION", previous)
            elif element.get("PREVIOUS_ANNOTATION"):
                del element.attrib["PREVIOUS_ANNOTATION"]
            previous = element.get("ANNOTATION_ID", "")


def _remove(graph: Graph, elements: dict[Node, Element]) -> None:
    """Links to a removed annotation, and its own to external resources, pass to its heir."""
    renamed = {}
    for node, heir in graph.removed.items():
        if node.element is None:
            continue
        while heir in graph.removed:
            heir = graph.removed[heir]

        wrapper = _wrapper(node.element)
        _wrapper(wrapper).remove(wrapper)
        renamed[node.element.get("ANNOTATION_ID", "")] = elements[heir].get("ANNOTATION_ID", "")
        if external := node.element.get("EXT_REF", "").split():
            own = elements[heir].get("EXT_REF", "").split()
            elements[heir].set("EXT_REF", " ".join(dict.fromkeys(own + external)))

    if renamed:
        _redirect(graph.root, renamed)


def _redirect(root: Element, renamed: dict[str, str]) -> None:
    """Besides links, annotations on a tier that names the wrong parent can still point there."""
    gone = renamed.keys() - set(root.xpath(_IDS))
    for link in root.iter("REF_ANNOTATION", "CROSS_REF_LINK", "GROUP_REF_LINK"):
        for name in ("ANNOTATION_REF", "REF1", "REF2", "REFS"):
            targets = link.get(name, "").split()
            if not gone.isdisjoint(targets):
                link.set(name, " ".join(dict.fromkeys(renamed.get(t, t) for t in targets)))


def _arrange(graph: Graph, trees: list[Node], elements: dict[Node, Element]) -> None:
    """An annotation that stays on its tier keeps its place. Others go in by time."""
    runs: dict[Tier, dict[Node, list[Element]]] = defaultdict(lambda: defaultdict(list))
    for top in trees:
        for node in top.family():
            runs[node.tier][top].append(_wrapper(elements[node]))

    needed = {above for tier in runs for above in tier.lineage}
    for tier in graph.tiers.values():
        if tier.is_added and tier in needed:
            declare(graph.root, tier.element)

    for tier, by_tree in runs.items():
        staying = [
            (node.top.span.start, _wrapper(node.element))
            for node in tier.nodes
            if node.element is not None and node.tier is tier and node not in graph.removed
        ]
        staying.sort(key=lambda entry: entry[0])
        for top, run in by_tree.items():
            place = bisect_left(staying, top.span.start, key=lambda entry: entry[0])
            _insert(tier.element, run, staying[place][1] if place < len(staying) else None)


def _insert(tier: Element, run: list[Element], following: Element | None) -> None:
    """`following` is the first annotation of this tree or a later one that the tier has."""
    previous = None
    for wrapper in run:
        if wrapper.getparent() is tier:
            pass
        elif previous is not None:
            previous.addnext(wrapper)
        elif following is not None:
            following.addprevious(wrapper)
        else:
            tier.append(wrapper)
        previous = wrapper
