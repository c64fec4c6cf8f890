"""A Bloom filter of a passage's runs of one to four characters, by which a search skips it."""

import numpy as np
from numpy.typing import NDArray

# PostgreSQL keeps a row in its page up to about 2,000 bytes. Passages fill about a third of it.
BYTES = 1880
PASSAGE_CHARACTERS = 6000

_LONGEST_RUN = 4
_MOST_TESTS = 16
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def signature(skeleton: str) -> bytes:
    bits = np.zeros(8 * BYTES, bool)
    bits[_bits(skeleton)] = True
    return np.packbits(bits, bitorder="little").tobytes()


def required_bits(skeleton: str) -> list[int]:
    """Some that every passage which holds this has set, the most telling first."""
    return list(dict.fromkeys(_bits(skeleton).tolist()))[:_MOST_TESTS]


def _bits(skeleton: str) -> NDArray[np.uint64]:
    codes = np.frombuffer(skeleton.encode("utf-32-le"), "<u4").astype(np.uint64)
    hashes, found = np.ones(len(codes) + 1, np.uint64), []
    for length in range(1, _LONGEST_RUN + 1):
        hashes = (hashes[:-1] + codes[length - 1 :]) * _MIXER
        hashes ^= hashes >> np.uint64(32)
        found.append(hashes)

        # There are few short runs, and a short query has nothing else to go by.
        if length <= 2:
            found += [hashes >> np.uint64(20), hashes >> np.uint64(40)]
    return np.concatenate(found[::-1]) % np.uint64(8 * BYTES)
