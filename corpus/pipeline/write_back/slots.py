"""Bring TIME_ORDER up to date. ELAN lists slots by time, an unaligned one in its chain's order."""

from bisect import bisect_right
from collections.abc import Iterator

from lxml import etree

from corpus.pipeline.annotations.eaf_columns import read_slots
from corpus.pipeline.write_back.declarations import declare
from corpus.pipeline.write_back.graph import Node, Slot
from corpus.pipeline.xml_files import Element

SIDES = ("TIME_SLOT_REF1", "TIME_SLOT_REF2")


def slots_in_use(root: Element) -> set[str]:
    return {each.get(side, "") for each in root.iter("ALIGNABLE_ANNOTATION") for side in SIDES}


def save_slots(
    root: Element, nodes: list[tuple[Node, Element]], used_before: set[str], names: Iterator[str]
) -> None:
    """`nodes` are the timed annotations of the changed trees, parents first."""
    order = _time_order(root)
    elements = {each.get("TIME_SLOT_ID", ""): each for each in order}
    moved = [node for node, element in nodes if _refer(node, element)]
    freed = used_before - slots_in_use(root)

    edges = dict.fromkeys(slot for node, _ in nodes for slot in (node.start, node.end))
    new = [slot for slot in edges if not slot.name]
    for slot in new:
        if slot.replaces in freed and slot.replaces in elements:
            slot.name = slot.replaces
            freed.remove(slot.name)
        else:
            slot.name = next(names)
            elements[slot.name] = etree.Element("TIME_SLOT", TIME_SLOT_ID=slot.name)

    for node, element in nodes:
        _refer(node, element)
    for name in freed & elements.keys():
        order.remove(elements[name])

    _place_aligned(root, order, new, elements)
    _place_unaligned([node for node, _ in nodes], moved, order, elements)


def _time_order(root: Element) -> Element:
    order = root.find("TIME_ORDER")
    return declare(root, etree.Element("TIME_ORDER")) if order is None else order


def _refer(node: Node, element: Element) -> bool:
    """Whether that changes the element."""
    wanted = dict(zip(SIDES, (node.start.name, node.end.name), strict=True))
    changes = any(element.get(side) != name for side, name in wanted.items())
    element.attrib.update(wanted)
    return changes


def _place_aligned(
    root: Element, order: Element, new: list[Slot], elements: dict[str, Element]
) -> None:
    retimed = {slot.name for slot in new}
    kept = [(name, time) for name, time in read_slots(root).items() if name not in retimed]
    times = [time for _, time in kept]
    is_sorted = times == sorted(times)

    for slot in sorted(new, key=lambda slot: slot.time or 0):
        element = elements[slot.name]
        if slot.time is None:
            element.attrib.pop("TIME_VALUE", "")
            continue

        element.set("TIME_VALUE", str(slot.time))
        place = bisect_right(times, slot.time)
        if is_sorted and place < len(kept):
            elements[kept[place][0]].addprevious(element)
        elif is_sorted or element.getparent() is None:
            order.append(element)


def _place_unaligned(
    nodes: list[Node], moved: list[Node], order: Element, elements: dict[str, Element]
) -> None:
    trees = {node.top for node in moved}
    placed: set[Slot] = set()

    for node in nodes:
        if node.end.time is not None or node.end in placed or node.top not in trees:
            continue
        placed.add(node.end)

        start, end = elements.get(node.start.name), elements.get(node.end.name)
        if start is not None and end is not None and start.getparent() is order:
            start.addnext(end)
        elif end is not None:
            order.append(end)
