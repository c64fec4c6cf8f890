"""Writing recordings' passages, in the transaction that changes their text."""

from collections.abc import Collection, Iterable, Mapping
from itertools import groupby
from operator import itemgetter

from corpus.models import Passage, Segment, Signature
from corpus.pipeline.search.forms import skeleton
from corpus.pipeline.subsets import LABELLED
from corpus.rows import insert

Line = tuple[int, str, str]  # a segment's id, text and translation


def index_recordings(recording_ids: Collection[int]) -> None:
    Passage.objects.filter(recording__in=recording_ids).only("pk").delete()
    segments = Segment.objects.filter(recording__in=recording_ids, subset=LABELLED)
    lines = segments.order_by("recording", "start_ms", "pk").values_list(
        "recording", "pk", "words__text", "words__translation"
    )
    add_passages({pk: [line[1:] for line in own] for pk, own in groupby(lines, key=itemgetter(0))})


def add_passages(lines: Mapping[int, Iterable[Line]]) -> None:
    """By recording id."""
    from corpus.pipeline.search.signatures import PASSAGE_CHARACTERS, signatures  # loads numpy

    parts = [(pk, part) for pk, own in lines.items() for part in _parts(own, PASSAGE_CHARACTERS)]
    passages = Passage.objects.bulk_create(
        Passage(
            recording_id=recording_id,
            skeleton="\n".join(
                f"{skeleton(f' {text} ')}\t{skeleton(f' {meaning} ')}" for _, text, meaning in part
            ),
            segment_ids=[pk for pk, *_ in part],
        )
        for recording_id, part in parts
    )

    rows = []
    for passage, (recording_id, part) in zip(passages, parts, strict=True):
        written = "\n".join(text for _, *both in part for text in both)
        rows += [
            (int(kind), recording_id, passage.pk, bits)
            for kind, bits in signatures(passage.skeleton, written).items()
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
