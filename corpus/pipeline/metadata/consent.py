"""Recordings of people giving consent, which are never corpus material."""

import posixpath
import re
from collections.abc import Container, Iterable, Sequence

from corpus.pipeline.metadata.file_index import folders_of
from corpus.pipeline.text import fold, nfc

_CONSENT = re.compile("consent(?!ed|rat)|einverstandnis|einwilligung|persetujuan|согласие")


def in_people_folder(
    paths: Sequence[str], projects: Container[str], folders: Container[str]
) -> bool:
    """Under the People folder of a lameta or SayMore project, which lies beside Sessions."""
    parents = [
        posixpath.dirname(folder)
        for path in paths
        for folder in folders_of(nfc(path))
        if posixpath.basename(folder).lower() == "people"
    ]
    return any(one in projects or posixpath.join(one, "Sessions") in folders for one in parents)


def looks_like_consent(paths: Sequence[str], genres: Iterable[str]) -> bool:
    """By its genre, its name, or a folder called People or Consent…, but not "with consent"."""
    parts = [fold(path).split("/") for path in paths]
    names = [*map(fold, genres), *(own[-1] for own in parts)]
    folders = [folder for own in parts for folder in own[:-1]]
    return (
        any(map(_CONSENT.search, names)) or any(map(_CONSENT.match, folders)) or "people" in folders
    )
