"""Preservica's OPEX, in which ELAR wraps IMDI. `x.wav.opex` is about `x.wav`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from corpus.pipeline.errors import BadFile
from corpus.pipeline.metadata.access import parse_access
from corpus.pipeline.metadata.elements import anywhere, at, attribute, tag, values
from corpus.pipeline.metadata.readers import imdi
from corpus.pipeline.metadata.statement import Statement
from corpus.pipeline.xml_files import parse_xml

SUFFIXES = (".opex",)
ROOT = "OPEXMetadata"


def read(file: Path, path: str) -> Iterator[Statement]:
    root = parse_xml(file)
    if tag(root) not in ("opexmetadata", "metatranscript"):
        raise BadFile("The file is not OPEX: it has no OPEXMetadata element.")

    identifiers = at(root, "properties/identifiers/identifier")
    handles = values(
        one for one in identifiers if attribute(one, "type").lower() in ("handle", "doi")
    )

    for record in anywhere(root, "metatranscript"):
        for statement in imdi.statements(record, path):
            yield replace(statement, permanent_id=statement.permanent_id or "".join(handles[:1]))

    # Preservica's own tags "open" and "public" are defaults, not a depositor's choice.
    tags = values(at(root, "properties/securitydescriptor"))
    terms = tuple(term for term in tags if parse_access(term) != "open")
    terms += values(at(root, "descriptivemetadata/*/rights|accessrights|license"))
    for resource in at(root, "descriptivemetadata/mediafile|writtenresource"):
        terms += imdi.access_terms(resource)

    subject = PurePosixPath(path).stem
    if terms and imdi.is_file_name(subject):
        yield Statement(path, "file", (subject,), access=terms)
    elif terms:
        yield Statement(path, "collection", access=terms)
