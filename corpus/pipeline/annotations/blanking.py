"""An annotation file without what is said in some stretches. Its structure stays as it was."""

from collections.abc import Sequence
from pathlib import Path

from lxml import etree

from corpus.pipeline.annotations.eaf import placed_tiers
from corpus.pipeline.annotations.textgrid import texts_with_times
from corpus.pipeline.spans import Span
from corpus.pipeline.xml_files import parse_xml


def blanked(path: Path, stretches: Sequence[Span]) -> bytes:
    """Annotations that reach into them are emptied, and so are any whose time is not known."""
    blank = _blanked_eaf if path.suffix.lower() == ".eaf" else _blanked_textgrid
    return blank(path, stretches)


def _reaches(span: Span, stretches: Sequence[Span]) -> bool:
    return any(one.start < max(span) and min(span) < one.end for one in stretches)


def _blanked_eaf(path: Path, stretches: Sequence[Span]) -> bytes:
    root = parse_xml(path)
    for element, _, _, placement in placed_tiers(root):
        rows = range(len(placement.units)) if placement.rows is None else placement.rows
        kept = {
            row
            for row, unit in zip(rows, placement.units, strict=True)
            if not _reaches(placement.spans[unit], stretches)
        }
        for row, annotation in enumerate([*element.iter("ALIGNABLE_ANNOTATION", "REF_ANNOTATION")]):
            if row not in kept:
                annotation[:] = [etree.Element("ANNOTATION_VALUE")]
                etree.strip_attributes(annotation, "CVE_REF", "EXT_REF")
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _blanked_textgrid(path: Path, stretches: Sequence[Span]) -> bytes:
    source, texts = texts_with_times(path)
    pieces, position = [], 0
    for span, (start, end) in texts:
        if _reaches(span, stretches):
            pieces.append(source[position:start])
            position = end
    return "".join([*pieces, source[position:]]).encode()
