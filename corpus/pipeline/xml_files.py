"""The one place where an archive's XML is parsed."""

from pathlib import Path

from lxml import etree

from corpus.pipeline.errors import BadFile

MAX_XML_BYTES = 128 * 2**20

Element = etree._Element


def parse_xml(path: Path) -> Element:
    """The file's root element. No entity is expanded and no other file or URL is opened."""
    size = path.stat().st_size
    if size == 0:
        raise BadFile("The file is empty.")
    if size > MAX_XML_BYTES:
        raise BadFile(f"The file is over the limit of {MAX_XML_BYTES // 2**20} MB for XML.")

    parser = etree.XMLParser(
        resolve_entities=False, remove_comments=True, remove_pis=True, remove_blank_text=True
    )
    try:
        root = etree.fromstring(path.read_bytes(), parser)
    except etree.XMLSyntaxError as error:
        raise BadFile(f"The XML is malformed: {' '.join(error.msg.split())}.") from error

    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise BadFile("The XML declares entities, which Tiercel never expands.")
    return root
