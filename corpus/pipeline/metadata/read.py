"""Which files may hold metadata, and the reader for each. A new format adds a line here."""

import re
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from corpus.pipeline.errors import BadFile

if TYPE_CHECKING:
    from corpus.pipeline.metadata.statement import Statement

SHEETS = (".csv", ".tsv", ".xlsx", ".xls", ".ods")

# Each of these modules has `read(file, path)`, and is imported when a file needs it.
_READERS = {
    "sheet": SHEETS,
    "imdi": (".imdi",),
    "opex": (".opex",),
    "cmdi": (".cmdi",),
    "lameta": (".sprj", ".session", ".meta", ".person"),
}
_BY_SUFFIX = {suffix: reader for reader, suffixes in _READERS.items() for suffix in suffixes}
_BY_ROOT = {b"METATRANSCRIPT": "imdi", b"OPEXMetadata": "opex", b"CMD": "cmdi"}
_ROOT = re.compile(rb"<(?:[\w.-]+:)?(%b)[\s>]" % b"|".join(_BY_ROOT))


def is_metadata(path: str) -> bool:
    """By name alone. Hidden files and the lock files of office programs are not."""
    name = PurePosixPath(path.lower())
    return name.suffix in {*_BY_SUFFIX, ".xml"} and not name.name.startswith((".", "~$"))


def read_metadata(file: Path, path: str) -> "tuple[Statement, ...]":
    """What `file`, which lies at `path` in the archive, says: nothing, if it is no metadata."""
    try:
        reader = _BY_SUFFIX.get(PurePosixPath(path.lower()).suffix) or _reader_by_root(file)
        if reader is None:
            return ()

        module = import_module(f"{__package__}.{reader}")
        read: Callable[[Path, str], Iterable[Statement]] = module.read
        return tuple(read(file, path))
    except OSError as error:
        raise BadFile(f"The file cannot be opened: {error.strerror or error}.") from error


def _reader_by_root(file: Path) -> str | None:
    """Most .xml files are lexicons and texts, which are not worth parsing or reporting."""
    with file.open("rb") as stream:
        opening = stream.read(2**14).replace(b"\0", b"")  # UTF-16 pads ASCII with zeros

    root = _ROOT.search(opening)
    return _BY_ROOT[root[1]] if root else None
