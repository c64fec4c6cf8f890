"""Dividing a split into shards in such a way that one edit rewrites one shard."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

MAX_BUCKET_MS = 20 * 60_000

Content = TypeVar("Content")


@dataclass(frozen=True)
class Piece(Generic[Content]):
    session: str  # a key, in hex
    place: tuple[str, int]  # its recording's key, and its position in that recording
    ms: int
    content: Content


def into_buckets(pieces: Sequence[Piece[Content]], bit: int = 0) -> Iterator[list[Content]]:
    """Short sessions share a bucket by the bits of their keys, and a long one gets several.

    Which bucket a piece is in depends only on its neighbours, so a change elsewhere moves nothing.
    """
    if sum(piece.ms for piece in pieces) <= MAX_BUCKET_MS:
        if pieces:
            yield _in_order(pieces)
    elif len({piece.session for piece in pieces}) == 1:
        stretches: dict[tuple[str, int], list[Piece[Content]]] = {}
        for piece in pieces:
            recording, position = piece.place
            stretches.setdefault((recording, position // 2), []).append(piece)
        yield from map(_in_order, stretches.values())
    else:
        for value in (0, 1):
            half = [piece for piece in pieces if int(piece.session, 16) >> bit & 1 == value]
            yield from into_buckets(half, bit + 1)


def _in_order(pieces: Sequence[Piece[Content]]) -> list[Content]:
    return [piece.content for piece in sorted(pieces, key=lambda one: (one.session, one.place))]
