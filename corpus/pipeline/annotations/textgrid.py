"""Praat's TextGrid, saved as a text file in the long or the short form.

Both forms are one series of numbers, "texts" and <flags>. All else in the file is comment.
"""

import re
from pathlib import Path

from corpus.pipeline.annotations.model import (
    MAX_TIME_MS,
    Annotation,
    Document,
    Tier,
    check_size,
    unique_names,
)
from corpus.pipeline.errors import BadFile
from corpus.pipeline.spans import Span
from corpus.pipeline.text import nfc
from corpus.pipeline.text_files import read_text

MAX_TEXTGRID_BYTES = 128 * 2**20

_VALUE = re.compile(
    r"""
    "(?P<text>(?:[^"]++|"")*+)"
    | (?P<flag><\w+>)
    | (?<![^\s=])(?P<number>[-+]?\.?\d[^\s!]*)
    | ![^\r\n]* | \[[^\]\["\r\n]*\]
    """,
    re.VERBOSE,
)


class _Values:
    def __init__(self, source: str) -> None:
        self._source = source
        self._matches = (match for match in _VALUE.finditer(source) if match.lastgroup)
        self._offset = self._end = 0

    def take(self, kind: str) -> str:
        match = next(self._matches, None)
        if match is None:
            raise BadFile("The TextGrid ends before its last tier does.")

        self._offset, self._end = match.span()
        if match.lastgroup != kind:
            raise self.fault(f"a {kind} was expected")
        return match[kind]

    def text(self) -> str:
        return nfc(self.take("text").replace('""', '"')).strip()

    def count(self) -> int:
        value = self.take("number")
        if not value.isdecimal() or len(value) > 9:
            raise self.fault("a count was expected")
        return int(value)

    def milliseconds(self) -> int:
        try:
            time = round(float(self.take("number")) * 1000)
        except (ValueError, OverflowError):
            raise self.fault("a time such as 1.25 was expected") from None

        if abs(time) > MAX_TIME_MS:
            raise self.fault(f"a time is over the limit of {MAX_TIME_MS // 3_600_000:,} hours")
        return time

    def span(self) -> Span:
        return Span(self.milliseconds(), self.milliseconds())

    def entry(self, is_interval: bool) -> Annotation:
        start = self.milliseconds()
        end = self.milliseconds() if is_interval else start
        return Annotation(Span(start, end), self.text())

    def finish(self) -> None:
        if match := next(self._matches, None):
            self._offset = match.start()
            raise self.fault("it holds more than its `size` lines announce")

    def fault(self, cause: str) -> BadFile:
        line = self._source.count("\n", 0, self._offset) + 1
        return BadFile(f"The TextGrid is malformed at line {line}: {cause}.")


class _Located(_Values):
    def __init__(self, source: str) -> None:
        super().__init__(source)
        self.texts: list[tuple[Span, tuple[int, int]]] = []

    def entry(self, is_interval: bool) -> Annotation:
        entry = super().entry(is_interval)
        self.texts.append((entry.span, (self._offset + 1, self._end - 1)))
        return entry


def read_textgrid(path: Path) -> Document:
    return _document(_Values(_source(path)))


def texts_with_times(path: Path) -> tuple[str, list[tuple[Span, tuple[int, int]]]]:
    """The file's text, and each entry's time with the offsets of what is between its quotes."""
    source = _source(path)
    values = _Located(source)
    _document(values)
    return source, values.texts


def _document(values: _Values) -> Document:
    values.text()
    if values.text() != "TextGrid":
        raise BadFile("The file is a Praat object, but not a TextGrid.")

    values.span()
    tier_count = values.count() if values.take("flag") == "<exists>" else 0

    names, contents = [], []
    total = 0
    for _ in range(tier_count):
        has_intervals = values.text() == "IntervalTier"
        names.append(values.text())
        values.span()

        size = values.count()
        total += size
        check_size(tier_count, total)
        contents.append([values.entry(has_intervals) for _ in range(size)])

    values.finish()
    return Document((), tuple(map(_tier, unique_names(names), contents)))


def _source(path: Path) -> str:
    if path.stat().st_size > MAX_TEXTGRID_BYTES:
        raise BadFile(f"The file is over the limit of {MAX_TEXTGRID_BYTES // 2**20} MB.")

    source = read_text(path)
    if not source:
        raise BadFile("The file is empty.")
    if source.startswith("ooBinaryFile"):
        raise BadFile("The TextGrid is binary. In Praat, choose Save as text file.")
    if "\0" in source[:2]:
        raise BadFile("The text is UTF-16 without a byte order mark. Save it as UTF-8.")
    if "ooTextFile" not in source[:200]:
        raise BadFile("The file does not begin as a Praat TextGrid does.")
    return source.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")


def _tier(name: str, entries: list[Annotation]) -> Tier:
    """A point has no length, so the marks of a point tier count as untimed."""
    filled = [entry for entry in entries if entry.text]
    timed = sorted(entry for entry in filled if entry.span.length > 0)
    return Tier(name, "", "", tuple(timed), pieces=len(filled), untimed=len(filled) - len(timed))
