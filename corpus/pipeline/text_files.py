"""The one place where a file's bytes become text."""

from pathlib import Path


def read_text(file: Path) -> str:
    from bs4.dammit import UnicodeDammit

    content = file.read_bytes()
    # Lines that end in a bare carriage return mark old Mac files, and Excel's "CSV (Macintosh)".
    bare_returns = content.count(b"\r") - content.count(b"\r\n")
    legacy = "mac_roman" if bare_returns > content.count(b"\n") else "cp1252"

    text = UnicodeDammit(content, user_encodings=["utf-8", legacy]).unicode_markup
    return text or ""
