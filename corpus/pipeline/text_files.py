"""The one place where a file's bytes become text."""

from pathlib import Path


def read_text(file: Path) -> str:
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(file.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup
    return text or ""
