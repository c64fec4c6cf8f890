"""Writing recordings' passages, in the transaction that changes their text."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from corpus.models import Passage, Segment, Signature
from corpus.pipeline.search.forms import skeleton
from corpus.pipeline.subsets import LABELLED
from corpus.rows import insert

Line = tuple[int, str, str]  # a segment's id, text and translation


class NewPassage(NamedTuple):
    recording_id: int
    segment_ids: list[int]
    skeleton: str
    signatures: dict[int, Any]


def index_recordings(recording_ids: Collection[int]) -> None:
    segments = Segment.objects.filter(recording__in=recording_ids, subset=LABELLED)
    lines = segments.order_by("recording", "start_ms", "pk").values_list(
        "recording", "pk", "words__text", "words__translation"
    )
    grouped = {pk: [line[1:] for line in own] for pk, own in groupby(lines, key=itemgetter(0))}
    replace_passages(recording_ids, passages_of(grouped))


def passages_of(lines: Mapping[int, Iterable[Line]]) -> list[NewPassage]:
    """The slow part, which needs no transaction. `lines` are by recording id."""
    from corpus.pipeline.search.signatures import PASSAGE_CHARACTERS, signatures  # loads numpy

    passages = []
    for recording_id, own in lines.items():
        for part in _parts(own, PASSAGE_CHARACTERS):
            bare = "\n".join(
                f"{skeleton(f' {text} ')}\t{skeleton(f' {meaning} ')}" for _, text, meaning in part
            )
            written = "\n".join(text for _, *both in part for text in both)
            bits = {int(kind): one for kind, one in signatures(bare, written).items()}
            passages.append(NewPassage(recording_id, [pk for pk, *_ in part], bare, bits))
    return passages


def replace_passages(recording_ids: Collection[int], new: Sequence[NewPassage]) -> None:
    Passage.objects.filter(recording__in=recording_ids).only("pk").delete()
    stored = Passage.objects.bulk_create(
        Passage(recording_id=one.recording_id, skeleton=one.skeleton, segment_ids=one.segment_ids)
        for one in new
    )
    rows = [
        (kind, one.recording_id, passage.pk, bits)
        for passage, one in zip(stored, new, strict=True)
        for kind, bits in one.signatures.items()
    ]

    # In this order, those of one kind lie together on the disk.
    insert(Signature, ("kind", "recording_id", "passage", "bits"), sorted(rows))


def _parts(lines: Iterable[Line], characters: int) -> list[list[Line]]:
    parts: list[list[Line]] = []
    size = characters
    for line in lines:
        if size >= characters:
            parts.append([])
            size = 0
        parts[-1].append(line)
        size += len(line[1]) + len(line[2]) + 5
    return parts
