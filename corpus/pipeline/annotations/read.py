"""Read an annotation file, whichever program wrote it."""

import re
from pathlib import Path

from corpus.pipeline.annotations.eaf import read_eaf
from corpus.pipeline.annotations.model import Document
from corpus.pipeline.annotations.textgrid import read_textgrid
from corpus.pipeline.errors import BadFile

_READERS = {".eaf": read_eaf, ".textgrid": read_textgrid}
SUFFIXES = frozenset(_READERS)

# A copy that a person named ("story - Copy.eaf") may hold newer work, so it is no backup.
_BACKUP = re.compile(
    r"""
    ^(\._|~\$|\.\#|\.~lock\.)                               # macOS's and editors' side files
    | \.(eaf|textgrid)(\.\d{3}|\.bak|\.backup|\.old|\.orig|\.tmp|\.swp|~)$
    | \.(eaf\.\d{3}|bak)\.(eaf|textgrid)$                   # one renamed so that it opens
    """,
    re.IGNORECASE | re.VERBOSE,
)


def read_annotations(path: Path) -> Document:
    reader = _READERS.get(path.suffix.lower())
    if reader is None:
        raise BadFile("The file is neither an ELAN file (.eaf) nor a Praat TextGrid.")

    try:
        return reader(path)
    except OSError as error:
        raise BadFile(f"The file cannot be read: {error.strerror or error}.") from error


def is_backup(name: str) -> bool:
    """Whether a program made this file beside the real one, as ELAN does with `story.eaf.001`."""
    return _BACKUP.search(name) is not None
