"""The one place where an archive's XML is parsed."""

import re
from pathlib import Path

from lxml import etree

from corpus.pipeline.errors import BadFile

MAX_XML_BYTES = 128 * 2**20
MAX_NODES = 11_000_000  # each takes about 130 bytes of memory, however few it has in the file
MAX_RECORD_NODES = 500_000  # of metadata, which is far slower to read than an ELAN file

Element = etree._Element

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def storable(text: str) -> str:
    """With a space for each character that XML cannot hold."""
    return _NOT_IN_XML.sub(" ", text)


def parse_xml(path: Path) -> Element:
    """The file's root element. No entity is expanded and no other file or URL is opened.

    libxml2 itself refuses elements that are nested more than 256 deep.
    """
    size = path.stat().st_size
    if size == 0:
        raise BadFile("The file is empty.")
    if size > MAX_XML_BYTES:
        raise BadFile(f"The file is over the limit of {MAX_XML_BYTES // 2**20} MB for XML.")

    data = path.read_bytes()
    most = MAX_NODES if path.suffix.lower() == ".eaf" else MAX_RECORD_NODES
    if 2 * size > most and _most_nodes(data) > most:
        raise BadFile(f"The XML is over the limit of {most:,} tags, attributes and texts.")

    parser = etree.XMLParser(
        resolve_entities=False, remove_comments=True, remove_pis=True, remove_blank_text=True
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise BadFile(f"The XML is malformed: {' '.join(error.msg.split())}.") from error

    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise BadFile("The XML declares entities, which Tiercel never expands.")
    return root


def _most_nodes(data: bytes) -> int:
    """A text may follow any tag or entity, and an attribute's value is a node of its own."""
    return 2 * sum(map(data.count, (b"<", b"=", b"&"))) - data.count(b"</")
