"""The public removal list: one opaque clip id a line, and `#` comments."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from corpus.pipeline.errors import Refusal
from corpus.pipeline.text_files import read_text

MAX_BYTES = 2**30  # 32 million ids

_HEADER = """\
# Clips that were removed from this corpus at someone's request.
# Each line is the first 32 hex digits of the SHA-256 of a clip's id.
# To take them out of your copy: tiercel apply-removals RELEASE THIS_FILE
"""
_OPAQUE = re.compile(r"[0-9a-f]{32}")
# Also as a file's name, and as Kaldi has it, after its speaker.
_PLAIN = re.compile(r"(?:.*[-/\\])?(\w+_\d{9,}_\d{9,}_[0-9a-f]{6})(?:\.flac|\.wav)?")
_CELL = re.compile(r"[^\s,;\"'\ufeff]+")
_HEADINGS = {"id", "ids", "clip", "clips", "clip_id", "opaque_id"}


def opaque_id(clip_id: str) -> str:
    """A clip's id holds its recording and times. This tells nothing to those who lack the clip."""
    return hashlib.sha256(clip_id.encode()).hexdigest()[:32]


def write_list(opaque_ids: Iterable[str]) -> str:
    """Sorted, so that the order does not show which clips were removed together."""
    return _HEADER + "".join(f"{one}\n" for one in sorted(set(opaque_ids)))


def read_list(file: Path) -> frozenset[str]:
    """Opaque ids. A line that is not understood is refused, or its clip would silently stay."""
    try:
        if file.stat().st_size > MAX_BYTES:
            raise Refusal(f"{file} is over the limit of 1 GiB for a removal list.")
        text = read_text(file)
    except OSError as error:
        raise Refusal(f"Cannot read {file}: {error.strerror or error}.") from error

    if not text.strip():  # a list of nothing still has its comments
        raise Refusal(f"{file} is empty. Download the removal list again.")

    found = set()
    for number, line in enumerate(text.lower().splitlines(), 1):
        for cell in _CELL.findall(line.partition("#")[0]):
            if _OPAQUE.fullmatch(cell):
                found.add(cell)
            elif len(cell) < 1000 and (plain := _PLAIN.fullmatch(cell)):
                found.add(opaque_id(plain[1]))
            elif found or cell not in _HEADINGS:
                raise Refusal(
                    f"Line {number} of {file} is not a clip's id. A removal list is a text file "
                    "with one id a line."
                )
    return frozenset(found)
