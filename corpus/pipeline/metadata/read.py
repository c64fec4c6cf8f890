"""Which files may hold metadata, and the reader for each."""

import re
from functools import cache
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import TYPE_CHECKING

from corpus.pipeline.discovery import modules_in
from corpus.pipeline.errors import BadFile
from corpus.pipeline.metadata import readers

if TYPE_CHECKING:
    from corpus.pipeline.metadata.statement import Statement


def is_metadata(path: str) -> bool:
    """By name alone. Hidden files and the lock files of office programs are not."""
    name = PurePosixPath(path.lower())
    is_known = name.suffix == ".xml" or name.suffix in _by_suffix()
    return is_known and not name.name.startswith((".", "~$"))


def read_metadata(file: Path, path: str) -> "tuple[Statement, ...]":
    """What `file`, which lies at `path` in the archive, says: nothing, if it is no metadata."""
    try:
        reader = _by_suffix().get(PurePosixPath(path.lower()).suffix) or _reader_by_root(file)
        return tuple(reader.read(file, path)) if reader else ()
    except OSError as error:
        raise BadFile(f"The file cannot be opened: {error.strerror or error}.") from error


@cache
def _by_suffix() -> dict[str, ModuleType]:
    return {suffix: one for one in modules_in(readers.__name__) for suffix in one.SUFFIXES}


@cache
def _by_root() -> dict[bytes, ModuleType]:
    return {one.ROOT.encode(): one for one in modules_in(readers.__name__) if hasattr(one, "ROOT")}


def _reader_by_root(file: Path) -> ModuleType | None:
    """Most .xml files are lexicons and texts, which are not worth parsing or reporting."""
    with file.open("rb") as stream:
        opening = stream.read(2**14).replace(b"\0", b"")  # UTF-16 pads ASCII with zeros

    names = b"|".join(map(re.escape, _by_root()))
    root = re.search(rb"<(?:[\w.-]+:)?(%b)[\s>]" % names, opening)
    return _by_root()[root[1]] if root else None
