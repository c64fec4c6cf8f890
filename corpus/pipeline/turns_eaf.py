"""An ELAN file with an empty annotation for each turn, ready to transcribe."""

import re
from collections import defaultdict
from datetime import datetime
from pathlib import Path
from urllib.parse import quote, unquote

from lxml import etree

from corpus.pipeline.diarization.clips import single_speaker_clips
from corpus.pipeline.diarization.settings import ClipSettings
from corpus.pipeline.diarization.turns import Diarization, Turn, speaker_label
from corpus.pipeline.spans import Span

_SCHEMA = {
    "{http://www.w3.org/2001/XMLSchema-instance}noNamespaceSchemaLocation": (
        "http://www.mpi.nl/tools/elan/EAFv3.0.xsd"
    )
}
_TYPE = "transcription"
_NOT_IN_A_URL = re.compile(r"[\[\]\x00-\x1f]|%(?![0-9A-Fa-f]{2})|#(?=.*#)")


def turns_eaf(
    diarization: Diarization, media: Path, is_video: bool, settings: ClipSettings, now: datetime
) -> bytes:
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

    tiers = _spans_by_speaker(diarization, settings)
    annotations = [(speaker, span) for speaker, spans in tiers.items() for span in spans]
    last_id = etree.SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId")
    last_id.text = str(len(annotations))

    # ELAN keeps slots in order of time, and gives each edge of an annotation its own.
    edges = sorted(
        (time, number, side)
        for number, (_, span) in enumerate(annotations, 1)
        for side, time in enumerate(span, 1)
    )
    order = etree.SubElement(root, "TIME_ORDER")
    slots: dict[int, dict[str, str]] = defaultdict(dict)
    for place, (time, number, side) in enumerate(edges, 1):
        etree.SubElement(order, "TIME_SLOT", TIME_SLOT_ID=f"ts{place}", TIME_VALUE=str(time))
        slots[number][f"TIME_SLOT_REF{side}"] = f"ts{place}"

    elements = {
        speaker: etree.SubElement(
            root, "TIER", TIER_ID=f"tx@{speaker}", PARTICIPANT=speaker, LINGUISTIC_TYPE_REF=_TYPE
        )
        for speaker in tiers
    }
    for number, (speaker, _) in enumerate(annotations, 1):
        wrapper = etree.SubElement(elements[speaker], "ANNOTATION")
        attributes = {"ANNOTATION_ID": f"a{number}", **slots[number]}
        annotation = etree.SubElement(wrapper, "ALIGNABLE_ANNOTATION", attributes)
        etree.SubElement(annotation, "ANNOTATION_VALUE")

    etree.SubElement(root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=_TYPE, TIME_ALIGNABLE="true")
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _link(url: str) -> str:
    """ELAN takes a link as a plain path, so only what its schema forbids is escaped."""
    return _NOT_IN_A_URL.sub(lambda match: quote(match[0]), url)


def _spans_by_speaker(diarization: Diarization, settings: ClipSettings) -> dict[str, list[Span]]:
    """Each speaker is taken alone, since a transcriber wants overlapping speech too."""
    by_speaker: dict[int, list[Turn]] = defaultdict(list)
    for turn in diarization.turns:
        by_speaker[turn.speaker].append(turn)

    def spans(turns: list[Turn]) -> list[Span]:
        speech = [turn.span for turn in turns]
        return [piece.span for piece in single_speaker_clips(turns, lambda _: speech, settings)]

    found = {speaker_label(speaker): spans(by_speaker[speaker]) for speaker in sorted(by_speaker)}
    return found or {speaker_label(0): []}


def _mime_type(media: Path, is_video: bool) -> str:
    """ELAN draws a waveform for the first of these."""
    if media.suffix.lower() == ".wav":
        return "audio/x-wav"
    return "video/*" if is_video else "audio/*"
