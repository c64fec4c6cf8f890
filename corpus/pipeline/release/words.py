"""The table of word times, read back for the formats that have a place for them."""

import csv
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

WORDS_FOLDER = "words"
HEADINGS = ("word", "start", "end", "text_start", "text_end")


class TimedWord(NamedTuple):
    """The table's own `word` may be guarded against spreadsheets, so the text is the clip's."""

    start: float  # seconds into the clip
    end: float
    text_start: int
    text_end: int


def read_words(table: Path) -> dict[str, list[TimedWord]]:
    """By clip id."""
    words = defaultdict(list)
    with table.open(newline="", encoding="utf-8") as file:
        rows = csv.reader(file)
        next(rows, None)
        for clip, _, start, end, first, last in rows:
            words[clip].append(TimedWord(float(start), float(end), int(first), int(last)))
    return dict(words)
