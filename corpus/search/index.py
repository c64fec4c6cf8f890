"""Writing recordings' passages, in the transaction that changes their text."""

import json
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from corpus.models import Passage, Segment
from corpus.pipeline.search.forms import skeleton
from corpus.pipeline.subsets import LABELLED
from corpus.rows import insert

Line = tuple[int, str, str]  # a segment's id, text and translation


def index_recordings(recording_ids: Collection[int]) -> None:
    Passage.objects.filter(recording__in=recording_ids).delete()
    segments = Segment.objects.filter(recording__in=recording_ids, subset=LABELLED)
    lines = segments.order_by("recording", "start_ms", "pk").values_list(
        "recording", "pk", "words__text", "words__translation"
    )
    rows = [
        (recording_id, *passage)
        for recording_id, own in groupby(lines, key=itemgetter(0))
        for passage in passages_of(line[1:] for line in own)
    ]
    insert(Passage, ("recording", "signature", "skeleton", "segment_ids"), rows)


def passages_of(lines: Iterable[Line]) -> Iterator[tuple[bytes, str, str]]:
    from corpus.pipeline.search.signatures import PASSAGE_CHARACTERS, signature  # loads numpy

    passages: list[dict[int, str]] = []
    size = PASSAGE_CHARACTERS
    for pk, text, translation in lines:
        if size >= PASSAGE_CHARACTERS:
            passages.append({})
            size = 0
        passages[-1][pk] = skeleton(f" {text} ") + "\t" + skeleton(f" {translation} ")
        size += len(passages[-1][pk])

    for passage in passages:
        joined = "\n".join(passage.values())
        yield signature(joined), joined, json.dumps(list(passage))
