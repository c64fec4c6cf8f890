"""The paths of uploaded files.

Among an archive's files, an upload's path starts with its deposit's folder. That is a hidden name,
which no scan of the archive's own folder ever gives.
"""

import re

from corpus.pipeline.errors import Refusal
from corpus.pipeline.text import nfc

PREFIX = ".upload-"
MAX_PATH_BYTES = 500
MAX_NAME_BYTES = 200
MAX_DEPTH = 20

# What Windows forbids, control characters, lone surrogates, and overrides of writing direction.
_FORBIDDEN = re.compile(r'[<>:"|?*\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]')
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?", re.I)


def deposit_of(path: str) -> str:
    """Its deposit's folder, or nothing for a file of the archive's own."""
    return path.partition("/")[0] if path.startswith(PREFIX) else ""


def checked_path(given: str) -> str:
    """In NFC and with forward slashes. It means one file below a folder, on every system."""
    path = nfc(given).replace("\\", "/")
    if character := _FORBIDDEN.search(path):
        raise Refusal(f"A name cannot hold {character[0]!a}. Rename it.")

    names = path.split("/")
    if len(path.encode()) > MAX_PATH_BYTES or len(names) > MAX_DEPTH:
        raise Refusal(f"A path can have up to {MAX_PATH_BYTES} bytes and {MAX_DEPTH} levels.")

    for name in names:
        if not name:
            raise Refusal("A path must be relative, with no empty name in it.")
        if name.startswith(".") or name.endswith((".", " ")):
            raise Refusal("A name cannot start with a dot, or end with a dot or a space.")
        if _DEVICE.fullmatch(name):
            raise Refusal(f"Windows keeps the name “{name}” for a device. Rename it.")
        if len(name.encode()) > MAX_NAME_BYTES:
            raise Refusal(f"A name can have up to {MAX_NAME_BYTES} bytes.")
    return path
