"""Write small ELAN files."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path

from lxml import etree


@dataclass
class EafTier:
    """Rows are `(start, end, text)`, or else one entry for each annotation of the parent.

    Such an entry is a text (an association), a list of texts (a subdivision), or None.
    """

    name: str
    rows: list
    parent: str = ""
    participant: str = ""
    type: str = ""
    controlled: bool = False


def timed(texts, start=0, gap=400):
    """Rows that follow each other at the pace of speech."""
    rows = []
    for index, text in enumerate(texts):
        end = start + 300 + 70 * len(text) + 13 * (index % 7)
        rows.append((start, end, text))
        start = end + gap
    return rows


def retexted(rows, texts):
    """The same times with other texts."""
    return [(start, end, text) for (start, end, _), text in zip(rows, texts, strict=True)]


def write_eaf(path: Path, tiers, media=()) -> Path:
    """`media` holds the attributes of each MEDIA_DESCRIPTOR."""
    root = etree.Element("ANNOTATION_DOCUMENT", FORMAT="3.0", VERSION="3.0")
    header = etree.SubElement(root, "HEADER", TIME_UNITS="milliseconds")
    for attributes in media:
        etree.SubElement(header, "MEDIA_DESCRIPTOR", attributes)

    writer = _TierWriter(root)
    types = dict(writer.write(tier) for tier in tiers)
    for name, attributes in types.items():
        etree.SubElement(root, "LINGUISTIC_TYPE", attributes, LINGUISTIC_TYPE_ID=name)

    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(
        etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)
    )
    return path


class _TierWriter:
    def __init__(self, root):
        self.root = root
        self.order = etree.SubElement(root, "TIME_ORDER")
        self.numbers = count(1)
        self.ids = {}

    def write(self, tier):
        element = etree.SubElement(self.root, "TIER", TIER_ID=tier.name)
        self.ids[tier.name] = []
        if tier.participant:
            element.set("PARTICIPANT", tier.participant)
        if tier.parent:
            element.set("PARENT_REF", tier.parent)

        if all(isinstance(row, tuple) for row in tier.rows):
            constraint = "Included_In" if tier.parent else ""
            for start, end, text in tier.rows:
                slots = {"TIME_SLOT_REF1": self._slot(start), "TIME_SLOT_REF2": self._slot(end)}
                self._annotate(element, "ALIGNABLE_ANNOTATION", text, slots)
        else:
            divides = any(isinstance(row, list) for row in tier.rows)
            constraint = "Symbolic_Subdivision" if divides else "Symbolic_Association"
            self._refer(element, tier)

        attributes = {"CONSTRAINTS": constraint} if constraint else {}
        if tier.controlled:
            attributes["CONTROLLED_VOCABULARY_REF"] = "values"
        name = tier.type or f"lt-{len(self.ids)}"
        element.set("LINGUISTIC_TYPE_REF", name)
        return name, attributes

    def _refer(self, element, tier):
        for target, row in zip(self.ids[tier.parent], tier.rows, strict=True):
            links = {"ANNOTATION_REF": target}
            for text in [row] if isinstance(row, str) else row or []:
                links["PREVIOUS_ANNOTATION"] = self._annotate(
                    element, "REF_ANNOTATION", text, links
                )

    def _slot(self, time):
        name = f"ts{next(self.numbers)}"
        etree.SubElement(self.order, "TIME_SLOT", TIME_SLOT_ID=name, TIME_VALUE=str(time))
        return name

    def _annotate(self, tier, tag, text, attributes):
        name = f"a{next(self.numbers)}"
        wrapper = etree.SubElement(tier, "ANNOTATION")
        annotation = etree.SubElement(wrapper, tag, attributes, ANNOTATION_ID=name)
        etree.SubElement(annotation, "ANNOTATION_VALUE").text = text
        self.ids[tier.get("TIER_ID")].append(name)
        return name
