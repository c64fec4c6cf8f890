"""ELAN's annotation format, versions 2 and 3."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, compress, pairwise
from pathlib import Path

from corpus.pipeline.annotations.eaf_columns import Columns, milliseconds, read_slots
from corpus.pipeline.annotations.eaf_times import Placement, place_tiers
from corpus.pipeline.annotations.model import (
    Annotation,
    Document,
    MediaLink,
    Tier,
    check_size,
    unique_names,
)
from corpus.pipeline.errors import BadFile
from corpus.pipeline.spans import Span
from corpus.pipeline.text import nfc
from corpus.pipeline.xml_files import Element, parse_xml

_SUBDIVISIONS = {"Time_Subdivision", "Symbolic_Subdivision", "Included_In"}


def read_eaf(path: Path) -> Document:
    root = parse_xml(path)
    if root.tag != "ANNOTATION_DOCUMENT":
        raise BadFile("The file is XML, but not an ELAN document.")

    links = _links(root)
    declared = root.iterchildren("LINGUISTIC_TYPE")
    types = {_attribute(each, "LINGUISTIC_TYPE_ID"): each for each in declared}
    tiers = (
        _tier(element, name, types, columns, placement)
        for element, name, columns, placement in placed_tiers(root)
    )
    return Document(links, tuple(tiers))


def placed_tiers(root: Element) -> Iterator[tuple[Element, str, Columns, Placement]]:
    elements = list(root.iterchildren("TIER"))
    check_size(len(elements), sum(map(len, elements)))

    names = unique_names([_attribute(element, "TIER_ID") for element in elements])
    parents = [_attribute(element, "PARENT_REF") for element in elements]
    columns = [Columns(element) for element in elements]
    placements = place_tiers(names, parents, columns, read_slots(root))
    return zip(elements, names, columns, map(placements.__getitem__, names), strict=True)


def _attribute(element: Element, name: str) -> str:
    return nfc(element.get(name, "")).strip()


def _links(root: Element) -> tuple[MediaLink, ...]:
    header = next(root.iterchildren("HEADER"), None)
    if header is None:
        return ()
    if _attribute(header, "TIME_UNITS").lower() not in ("", "milliseconds"):
        raise BadFile("The file's TIME_UNITS is not milliseconds, the only unit that ELAN writes.")

    links = tuple(
        MediaLink(
            url=_attribute(media, "MEDIA_URL"),
            relative_url=_attribute(media, "RELATIVE_MEDIA_URL"),
            origin_ms=milliseconds(_attribute(media, "TIME_ORIGIN") or "0", "TIME_ORIGIN"),
            extracted_from=_attribute(media, "EXTRACTED_FROM"),
        )
        for media in header.iterchildren("MEDIA_DESCRIPTOR")
    )

    # The oldest files name their one recording in the header itself.
    if not links and (url := _attribute(header, "MEDIA_FILE")):
        return (MediaLink(url),)
    return links


def _tier(
    element: Element, name: str, types: dict[str, Element], columns: Columns, placement: Placement
) -> Tier:
    type_name = _attribute(element, "LINGUISTIC_TYPE_REF")
    declared = dict(types[type_name].items()) if type_name in types else {}

    texts = placement.arranged(columns.texts)
    units = list(compress(placement.units, texts))
    pieces = len(columns.texts) - columns.texts.count("")
    return Tier(
        name=name,
        participant=_attribute(element, "PARTICIPANT"),
        parent=placement.parent,
        annotations=_joined(list(filter(None, texts)), units, placement.spans),
        pieces=pieces,
        untimed=pieces - len(units),
        linguistic_type=type_name,
        subdivides=bool(placement.parent) and declared.get("CONSTRAINTS") in _SUBDIVISIONS,
        controlled=bool(declared.get("CONTROLLED_VOCABULARY_REF")),
    )


def _joined(texts: list[str], units: list[int], spans: list[Span]) -> tuple[Annotation, ...]:
    """One annotation for each run of texts that share a span."""
    sizes = Counter(units)
    if len(sizes) < len(texts):
        edges = pairwise(accumulate(sizes.values(), initial=0))
        texts = [" ".join(texts[start:end]) for start, end in edges]
    return tuple(map(Annotation, map(spans.__getitem__, sizes), map(nfc, texts)))
