"""Restrictions that sheets in the folders above an archive place on its files."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from corpus.pipeline.errors import BadFile
from corpus.pipeline.metadata.access import parse_access
from corpus.pipeline.metadata.read import is_metadata, read_metadata
from corpus.pipeline.metadata.statement import Statement
from corpus.pipeline.text import nfc


def sheets_above(root: Path) -> list[Path]:
    found = (sheet for folder in root.parents for sheet in sorted(folder.glob("[sS]essions.*")))
    return [
        sheet
        for sheet in found
        if is_metadata(sheet.name) and os.access(sheet, os.R_OK) and sheet.is_file()
    ]


def restrictions_above(root: Path, paths: Sequence[str]) -> Iterator[Statement]:
    """Building one folder of an archive must not open what the archive's sheet closes.

    Nothing else is taken from those sheets, and one that cannot be read is someone else's.
    """
    for sheet in sheets_above(root):
        prefix = root.relative_to(sheet.parent).as_posix()
        within: dict[str, list[str]] = {}
        for path in paths:
            for place in _places(f"{prefix}/{path}"):
                within.setdefault(place, []).append(path)

        with suppress(BadFile, OSError):
            for row in read_metadata(sheet, sheet.name):
                terms = tuple(
                    term for term in row.access if parse_access(term) not in ("open", "user")
                )
                named = (_plain(target) for target in row.targets)
                files = tuple(path for place in named for path in within.get(place, ()))
                if terms and files:
                    yield Statement(f"the {sheet.name} above", "row", files, access=terms)


def _places(path: str) -> set[str]:
    """The ways in which a row can name the file."""
    path = _plain(path)
    parts = path.split("/")
    folders = {"/".join(parts[:end]) for end in range(1, len(parts))}
    return {path, posixpath.splitext(path)[0], parts[-1], *folders}


def _plain(path: str) -> str:
    return posixpath.normpath(nfc(path).casefold().replace("\\", "/"))
