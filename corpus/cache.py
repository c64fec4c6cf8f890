"""Decoded copies of compressed recordings, and what a model heard in recordings.

They are large and can be made again.
"""

import os
import time
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path

from django.conf import settings

from corpus import home

_IN_USE_SECONDS = 30
_TRIM_SECONDS = 5


def stem_for(content_digest: str) -> Path:
    """What the files cached for this content start with. Asking marks them as used."""
    stem = home.subfolder("cache") / content_digest
    with suppress(FileNotFoundError):
        os.utime(stem.with_suffix(".pcm"))
    return stem


def trim_now_and_then() -> None:
    """Listing the cache for each of ten thousand short recordings would cost more than they do."""
    _trim(home.subfolder("cache"), int(time.monotonic() / _TRIM_SECONDS))


@lru_cache(maxsize=1)
def _trim(folder: Path, period: int) -> None:
    """Delete the least recently used copies until the rest fit."""
    copies = []
    for path in chain(folder.glob("*.pcm"), folder.glob("*.heard")):
        with suppress(FileNotFoundError):  # another process is trimming too
            status = path.stat()
            copies.append((status.st_mtime, status.st_size, path))

    total = sum(size for _, size, _ in copies)
    for used_at, size, path in sorted(copies):
        if total <= settings.CACHE_BYTES or time.time() - used_at < _IN_USE_SECONDS:
            return
        with suppress(OSError):  # Windows keeps a file that is open
            path.unlink()
            total -= size
