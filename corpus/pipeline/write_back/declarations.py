"""Add tiers and their types to an ELAN file, at the places that its schema gives them."""

from itertools import count

from lxml import etree

from corpus.pipeline.write_back.graph import Kind
from corpus.pipeline.xml_files import Element

_ORDER = (
    "LICENSE",
    "HEADER",
    "TIME_ORDER",
    "TIER",
    "LINGUISTIC_TYPE",
    "LOCALE",
    "LANGUAGE",
    "CONSTRAINT",
)
_CONSTRAINTS = {Kind.TOP: "", Kind.ASSOCIATION: "Symbolic_Association"}


def declare(root: Element, element: Element) -> Element:
    before = list(root.iterchildren(_ORDER[: _ORDER.index(str(element.tag)) + 1]))
    root.insert(root.index(before[-1]) + 1 if before else 0, element)
    return element


def declared_type(root: Element, kind: Kind) -> str:
    """A type for free text on a top-level tier or an association, added if the file has none."""
    constraint, alignable = _CONSTRAINTS[kind], str(kind.is_timed).lower()
    types = {each.get("LINGUISTIC_TYPE_ID", ""): each for each in root.iterfind("LINGUISTIC_TYPE")}
    for name, each in types.items():
        rules = (each.get("CONSTRAINTS", ""), each.get("TIME_ALIGNABLE", alignable))
        if rules == (constraint, alignable) and not each.get("CONTROLLED_VOCABULARY_REF"):
            return name

    name = next(name for n in count(1) if (name := f"corrected-{n}") not in types)
    added = etree.Element("LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=name, TIME_ALIGNABLE=alignable)
    declare(root, added)
    if constraint:
        added.set("CONSTRAINTS", constraint)
        if root.find(f"CONSTRAINT[@STEREOTYPE='{constraint}']") is None:
            declare(root, etree.Element("CONSTRAINT", STEREOTYPE=constraint))
    return name
