"""Bloom filters of a passage's short runs of characters, by which a search skips the passage.

Each kind of run has a filter of its own, so a search reads only the one that tells it most.
"""

from collections.abc import Iterable
from enum import IntEnum

import numpy as np
import regex
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from corpus.pipeline.search.forms import DIACRITICS, form
from corpus.pipeline.search.patterns import Pattern

PASSAGE_CHARACTERS = 6000

_MOST_BYTES = 1880  # PostgreSQL keeps a row in its page up to about 2,000
_BYTES_A_RUN = 1.25
_MOST_TESTS = 24
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_FROM_DIACRITIC = regex.compile(rf"[{DIACRITICS}]\S{{0,2}}")
_FROM_CAPITAL = regex.compile(r"\p{Lu}\S{0,3}")

Hashes = NDArray[np.uint64]


class Kind(IntEnum):
    """The most telling first."""

    SPELLED = 1  # a capital or a diacritic, with the letters round it
    QUADS = 2
    TRIPLES = 3
    PAIRS = 4  # and single characters


_LENGTHS = {Kind.QUADS: (4,), Kind.TRIPLES: (3,), Kind.PAIRS: (2, 1)}
_BITS_A_RUN = {Kind.SPELLED: 4, Kind.QUADS: 3, Kind.TRIPLES: 5, Kind.PAIRS: 7}


def signatures(bare: str, written: str) -> dict[Kind, bytes]:
    """Of a passage's skeleton, and its text as written. Bits count from the first byte's lowest."""
    found = {}
    for kind, hashes in _hashes(bare, _spelled_runs(written, case=True, diacritics=True)).items():
        ordered = np.sort(hashes)  # np.unique takes ten times as long
        distinct = np.append(ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]])
        bits = np.zeros(8 * min(_MOST_BYTES, 1 + int(len(distinct) * _BYTES_A_RUN)), bool)
        bits[_probes(distinct, kind) % np.uint64(len(bits))] = True
        found[kind] = np.packbits(bits, bitorder="little").tobytes()
    return found


def required_bits(pattern: Pattern) -> dict[Kind, list[int]]:
    """Those that every passage with a match has set, modulo its signature's size."""
    bare = pattern.skeleton if pattern.skeleton.strip() else ""
    spelled = _spelled_runs(pattern.letters, pattern.case, pattern.diacritics)
    probes = {kind: _probes(hashes, kind) for kind, hashes in _hashes(bare, spelled).items()}
    return {
        kind: list(dict.fromkeys(own.tolist()))[:_MOST_TESTS]
        for kind, own in probes.items()
        if len(own)
    }


def _spelled_runs(text: str, case: bool, diacritics: bool) -> set[str]:
    """Each diacritic with what it follows, and each capital with what follows it.

    Any part of a text has only runs that the whole has.
    """
    longest: set[str] = set()
    if diacritics and not text.isascii():
        backwards = text.translate(form(case=False, diacritics=True))[::-1]
        longest.update(_FROM_DIACRITIC.findall(backwards, overlapped=True))
    if case:
        longest.update(
            _FROM_CAPITAL.findall(
                text.translate(form(case=True, diacritics=False)), overlapped=True
            )
        )
    return {run[:end] for run in longest for end in range(1, len(run) + 1)}


def _hashes(bare: str, spelled: Iterable[str]) -> dict[Kind, Hashes]:
    codes = np.frombuffer(bare.encode("utf-32-le"), "<u4").astype(np.uint64)
    by_length = [np.ones(len(codes) + 1, np.uint64)]
    for length in range(1, 5):
        mixed = (by_length[-1][:-1] + codes[length - 1 :]) * _MIXER
        by_length.append(mixed ^ mixed >> np.uint64(32))

    found = {
        Kind.SPELLED: np.array(
            [xxh3_64_intdigest(run.encode()) for run in sorted(spelled)], np.uint64
        )
    }
    for kind, lengths in _LENGTHS.items():
        found[kind] = np.concatenate([by_length[length] for length in lengths])
    return found


def _probes(hashes: Hashes, kind: Kind) -> Hashes:
    """Every run's first bit, then every run's second, and so on. All are under 2**31."""
    steps = np.arange(_BITS_A_RUN[kind], dtype=np.uint64)[:, None]
    probes: Hashes = (
        (hashes + steps * (hashes >> np.uint64(29))) * _MIXER >> np.uint64(33)
    ).ravel()
    return probes
