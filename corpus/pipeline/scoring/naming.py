"""Knowing a clip by what a list calls it: its id, or its file's name or path."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable

from corpus.pipeline.audio.formats import SUFFIXES
from corpus.pipeline.text import nfc

_LONGEST = 1000


class Names:
    def __init__(self, ids: Iterable[str]) -> None:
        self._exact = set(ids)
        self._by_ending: dict[str, set[str]] = defaultdict(set)
        self._by_path: dict[str, set[str]] = defaultdict(set)
        for one in self._exact:
            endings = _endings(one)
            self._by_path[endings[0]].add(one)
            for ending in endings:
                self._by_ending[ending].add(one)

    def __contains__(self, name: str) -> bool:
        return self.find(name) is not None

    def find(self, name: str) -> str | None:
        """None if it fits none, or several. A path may be one on another computer."""
        if name in self._exact:
            return name
        if not name or len(name) > _LONGEST:
            return None

        endings = _endings(name)
        after_speaker = endings[-1].rpartition("-")[2]  # as in Kaldi's lists
        for key in (*endings, *([after_speaker] if after_speaker.count("_") >= 3 else [])):
            if found := self._by_path.get(key) or self._by_ending.get(key):
                return next(iter(found)) if len(found) == 1 else None
        return None


def _endings(name: str) -> list[str]:
    """The path without its suffix, then without each folder in turn."""
    path = nfc(name).strip().casefold().replace("\\", "/")
    stem, suffix = posixpath.splitext(path)
    parts = [part for part in (stem if suffix in SUFFIXES else path).split("/") if part != "."]
    return ["/".join(parts[n:]) for n in range(len(parts))] or [""]
