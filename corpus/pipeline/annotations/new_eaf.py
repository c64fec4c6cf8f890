"""Writing an ELAN file from nothing but a recording and some tiers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from lxml import etree

from corpus.pipeline.spans import Span
from corpus.pipeline.xml_files import storable

TRANSCRIPTION = "transcription"

_SCHEMA = {
    "{http://www.w3.org/2001/XMLSchema-instance}noNamespaceSchemaLocation": (
        "http://www.mpi.nl/tools/elan/EAFv3.0.xsd"
    )
}
_NOT_IN_A_URL = re.compile(r"[\[\]\x00-\x1f]|%(?![0-9A-Fa-f]{2})|#(?=.*#)")


class NewTier(NamedTuple):
    name: str
    speaker: str
    linguistic_type: str
    lines: Sequence[tuple[Span, str]]  # in order, and none overlapping another


def new_eaf(tiers: Sequence[NewTier], media: Path, is_video: bool, now: datetime) -> bytes:
    """It links to `media` where that lies now, and beside itself."""
    date = now.isoformat(timespec="seconds")
    root = etree.Element(
        "ANNOTATION_DOCUMENT", _SCHEMA, AUTHOR="", DATE=date, FORMAT="3.0", VERSION="3.0"
    )
    header = etree.SubElement(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    etree.SubElement(
        header,
        "MEDIA_DESCRIPTOR",
        MEDIA_URL=_link(unquote(media.as_uri())),
        RELATIVE_MEDIA_URL=_link(f"./{media.name}"),
        MIME_TYPE=_mime_type(media, is_video),
    )

    annotations = [(tier.name, *line) for tier in tiers for line in tier.lines]
    last_id = etree.SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId")
    last_id.text = str(len(annotations))

    # ELAN keeps slots in order of time, and gives each edge of an annotation its own.
    edges = sorted(
        (time, number, side)
        for number, (_, span, _) in enumerate(annotations, 1)
        for side, time in enumerate(span, 1)
    )
    order = etree.SubElement(root, "TIME_ORDER")
    slots: dict[int, dict[str, str]] = defaultdict(dict)
    for place, (time, number, side) in enumerate(edges, 1):
        etree.SubElement(order, "TIME_SLOT", TIME_SLOT_ID=f"ts{place}", TIME_VALUE=str(time))
        slots[number][f"TIME_SLOT_REF{side}"] = f"ts{place}"

    elements = {
        name: etree.SubElement(
            root,
            "TIER",
            TIER_ID=storable(name),
            PARTICIPANT=storable(speaker),
            LINGUISTIC_TYPE_REF=kind,
        )
        for name, speaker, kind, _ in tiers
    }
    for number, (name, _, text) in enumerate(annotations, 1):
        wrapper = etree.SubElement(elements[name], "ANNOTATION")
        attributes = {"ANNOTATION_ID": f"a{number}", **slots[number]}
        annotation = etree.SubElement(wrapper, "ALIGNABLE_ANNOTATION", attributes)
        etree.SubElement(annotation, "ANNOTATION_VALUE").text = storable(text) or None

    for kind in dict.fromkeys(tier.linguistic_type for tier in tiers):
        etree.SubElement(root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=kind, TIME_ALIGNABLE="true")
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _link(url: str) -> str:
    """ELAN takes a link as a plain path, so only what its schema forbids is escaped."""
    return _NOT_IN_A_URL.sub(lambda match: quote(match[0]), url)


def _mime_type(media: Path, is_video: bool) -> str:
    """ELAN draws a waveform for the first of these."""
    if media.suffix.lower() == ".wav":
        return "audio/x-wav"
    return "video/*" if is_video else "audio/*"
