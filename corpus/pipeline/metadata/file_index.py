"""Find the files that metadata means by a path, a stale link, a bare name or a stem."""

import posixpath
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from corpus.pipeline.annotations import read as annotations
from corpus.pipeline.audio import formats
from corpus.pipeline.text import fold, nfc

_ANNOTATIONS = tuple(annotations.SUFFIXES)
_ENDINGS = frozenset((*formats.SUFFIXES, *_ANNOTATIONS, ".annotations"))

# Exporters replace spaces and punctuation in names by `_`.
_PUNCTUATION = re.compile(r"[\s!-\-:-@\[-`{-~]+")

MAX_DEPTH = 64  # folders at the end of a link that are compared
MAX_NAMESAKES = 8  # folders over which one session's files can be spread


@dataclass(frozen=True)
class Found:
    """`places` are files, stems or folders. `is_sure` is false if they are rival readings."""

    places: Sequence[str]
    is_sure: bool
    is_exact: bool


def stem_of(path: str) -> str:
    """Without any endings of media and annotation files: `a/x.wav.annotations.eaf` is `a/x`."""
    while (parts := posixpath.splitext(path))[1].lower() in _ENDINGS:
        path = parts[0]
    return path


def folders_of(path: str) -> Iterator[str]:
    """From its own folder up to the archive's top, which is ""."""
    while path.strip("/"):
        path = posixpath.dirname(path)
        yield path


def _loose(path: str) -> str:
    return _PUNCTUATION.sub("_", fold(path))


class FileIndex:
    """All paths in and out are in NFC."""

    def __init__(self, paths: Sequence[str]) -> None:
        self._files: dict[str, list[str]] = defaultdict(list)
        self.folders = {""}
        for path in sorted({*map(nfc, paths)}):
            self.folders.update(folders_of(path))
            for place in {path, stem_of(path), *folders_of(path)}:
                self._files[place].append(path)

        # "a/b/c" is under "c", "b/c" and "a/b/c", and under "/a/b/c" as a whole path.
        self._by_tail: dict[str, list[str]] = defaultdict(list)
        for place in sorted(self._files):
            parts = ["", *_loose(place).split("/")]
            for first in range(len(parts)):
                self._by_tail["/".join(parts[first:])].append(place)

    def files(self, place: str) -> Sequence[str]:
        return self._files.get(place, ())

    def home(self, origin: str) -> str:
        """A metadata file's folder or, if that holds no recordings, the nearest that does."""
        return next(folder for folder in (*folders_of(nfc(origin)), "") if folder in self.folders)

    def find(self, link: str, origin: str) -> Found | None:
        """The best reading of a link in the metadata file at `origin`."""
        link = nfc(link).replace("\\", "/").strip()
        folder, home = posixpath.dirname(nfc(origin)), self.home(origin)

        # lameta's links begin with the name of the record's own folder.
        for base in (folder, home, *([posixpath.dirname(folder), ""] if "/" in link else [])):
            place = posixpath.normpath(posixpath.join(base, link))
            if (place := "" if place == "." else place) in self._files:
                return Found([place], is_sure=True, is_exact=True)

        parts = [part for part in unquote(link).split("/") if part not in ("", ".", "..")]
        name = "/".join(parts)
        for spelling in dict.fromkeys((name, stem_of(name)) if name else ()):
            if places := self._near(spelling, home):
                spelled = [place for place in places[:MAX_NAMESAKES] if place.endswith(spelling)]
                places = spelled if spelled and len(places) <= MAX_NAMESAKES else places
                return Found(places, self._is_one_thing(places), is_exact=False)

        return None

    def namesakes(self, link: str, folder: str) -> Found | None:
        """Files anywhere under `folder` with the link's stem, whatever folders the link names."""
        stem = stem_of(nfc(unquote(link)).replace("\\", "/").rstrip("/").rpartition("/")[2])
        places = self._under(_loose(stem), folder) if stem else []
        return Found(places, self._is_one_thing(places), is_exact=False) if places else None

    def _near(self, name: str, home: str) -> list[str]:
        """Places that the name ends in, or that end in the name."""
        parts, base = _loose(name).split("/"), _loose(f"/{home}" if home else "")
        tail = "/".join(parts)
        if places := self._by_tail.get(f"{base}/{tail}") or self._under(tail, home):
            return places

        # The link was written on another computer, or from a folder further up.
        for first in range(len(parts))[-MAX_DEPTH:]:
            tail = "/".join(parts[first:])
            from_top = self._by_tail.get(f"/{tail}", []) if "/" in tail else []
            if places := self._by_tail.get(f"{base}/{tail}") or from_top:
                return places
        return []

    def _under(self, tail: str, folder: str) -> list[str]:
        places = self._by_tail.get(tail, [])
        if not folder:
            return places

        # "0" is the character after "/".
        return places[bisect_left(places, f"{folder}/") : bisect_left(places, f"{folder}0")]

    def _is_one_thing(self, places: Sequence[str]) -> bool:
        """Namesakes are one thing if one holds the recordings and another the annotations."""
        if len(places) > MAX_NAMESAKES:
            return False

        kinds = [
            kind
            for place in places
            for kind in {path.lower().endswith(_ANNOTATIONS) for path in self.files(place)}
        ]
        return len(kinds) == len(set(kinds))
