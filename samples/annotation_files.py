"""Write tiers as an ELAN file or a Praat TextGrid."""

from collections.abc import Iterator
from itertools import count

from lxml import etree

from corpus.pipeline.xml_files import Element
from samples.layouts import Tier

AUTHOR = "Synthetic sample made with espeak-ng"
LICENCE_URL = "https://creativecommons.org/publicdomain/zero/1.0/"

_SCHEMA = "{http://www.w3.org/2001/XMLSchema-instance}noNamespaceSchemaLocation"


def eaf(tiers: list[Tier], media: str, origin_ms: int) -> bytes:
    root = etree.Element(
        "ANNOTATION_DOCUMENT",
        {_SCHEMA: "http://www.mpi.nl/tools/elan/EAFv3.0.xsd"},
        AUTHOR=AUTHOR,
        DATE="2026-01-01T00:00:00Z",
        FORMAT="3.0",
        VERSION="3.0",
    )
    etree.SubElement(root, "LICENSE", LICENSE_URL=LICENCE_URL).text = "CC0-1.0"

    header = etree.SubElement(root, "HEADER", TIME_UNITS="milliseconds")
    link = etree.SubElement(
        header,
        "MEDIA_DESCRIPTOR",
        MEDIA_URL=f"file:///D:/Synthetic/{media}",
        MIME_TYPE="video/mp4" if media.endswith(".mp4") else "audio/*",
        RELATIVE_MEDIA_URL=f"./{media}",
    )
    if origin_ms:
        link.set("TIME_ORIGIN", str(origin_ms))

    _add_tiers(root, tiers, origin_ms)
    _add_types(root, tiers)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def textgrid(tiers: list[Tier], duration_ms: int) -> bytes:
    extent = ["xmin = 0", f"xmax = {duration_ms / 1000}"]
    rows = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", *extent]
    rows += ["tiers? <exists>", f"size = {len(tiers)}", "item []:"]

    for number, tier in enumerate(tiers, 1):
        intervals = list(_intervals(tier, duration_ms))
        rows += [f"item [{number}]:", 'class = "IntervalTier"', f'name = "{tier.name}"', *extent]
        rows.append(f"intervals: size = {len(intervals)}")
        for position, (start, end, text) in enumerate(intervals, 1):
            rows += [f"intervals [{position}]:", f"xmin = {start / 1000}", f"xmax = {end / 1000}"]
            rows.append(f'text = "{text}"')

    return "".join(f"{row}\n" for row in rows).encode()


def _intervals(tier: Tier, duration_ms: int) -> Iterator[tuple[int, int, str]]:
    """Praat wants the pauses too."""
    end = 0
    for line, value in zip(tier.lines, tier.values, strict=True):
        yield end, line.span.start, ""
        yield line.span.start, line.span.end, value
        end = line.span.end
    yield end, duration_ms, ""


def _add_tiers(root: Element, tiers: list[Tier], origin_ms: int) -> None:
    order = etree.SubElement(root, "TIME_ORDER")
    new_ids = (f"a{number}" for number in count(1))
    ids: dict[tuple[str, int], str] = {}  # by tier and line

    def slot(ms: int) -> str:
        name = f"ts{len(order) + 1}"
        etree.SubElement(order, "TIME_SLOT", TIME_SLOT_ID=name, TIME_VALUE=str(ms - origin_ms))
        return name

    for tier in tiers:
        element = etree.SubElement(root, "TIER", LINGUISTIC_TYPE_REF=tier.type, TIER_ID=tier.name)
        for key, value in (("PARENT_REF", tier.parent), ("PARTICIPANT", tier.participant)):
            if value:
                element.set(key, value)

        for at, (line, value) in enumerate(zip(tier.lines, tier.values, strict=True)):
            if tier.parent:
                kind, links = "REF_ANNOTATION", {"ANNOTATION_REF": ids[tier.parent, at]}
            else:
                kind = "ALIGNABLE_ANNOTATION"
                links = {f"TIME_SLOT_REF{n}": slot(ms) for n, ms in enumerate(line.span, 1)}

            for piece in value.split() if tier.is_words else [value]:
                ids[tier.name, at] = next(new_ids)
                wrapper = etree.SubElement(element, "ANNOTATION")
                inner = etree.SubElement(wrapper, kind, links, ANNOTATION_ID=ids[tier.name, at])
                etree.SubElement(inner, "ANNOTATION_VALUE").text = piece
                links["PREVIOUS_ANNOTATION"] = ids[tier.name, at]


def _add_types(root: Element, tiers: list[Tier]) -> None:
    for name, tier in {tier.type: tier for tier in tiers}.items():
        element = etree.SubElement(root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=name)
        element.set("TIME_ALIGNABLE", "false" if tier.parent else "true")
        if tier.parent:
            kind = "Subdivision" if tier.is_words else "Association"
            element.set("CONSTRAINTS", f"Symbolic_{kind}")

    for kind in ("Subdivision", "Association"):
        etree.SubElement(root, "CONSTRAINT", STEREOTYPE=f"Symbolic_{kind}")
