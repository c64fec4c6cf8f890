"""What a person searches for, and where it lies in a line."""

from bisect import bisect_left, bisect_right
from itertools import accumulate

import regex

from corpus.pipeline.errors import Refusal
from corpus.pipeline.search import expressions, forms
from corpus.pipeline.text import nfc

WORD, SUBSTRING, REGEX = MODES = ("word", "substring", "regex")
MAX_LENGTH = 500


class Pattern:
    def __init__(self, text: str, mode: str, case: bool, diacritics: bool) -> None:
        """`case` and `diacritics` say whether those must match too."""
        if len(text) > MAX_LENGTH:
            raise Refusal(f"A search can have at most {MAX_LENGTH} characters.")

        self.case, self.diacritics = case, diacritics
        self._found: dict[str, tuple[int, int]] = {}  # so that a slow expression is run only once
        if mode == REGEX:
            self._expression, self._form, self.letters = expressions.prepare(
                nfc(text), case, diacritics
            )
        else:
            self.letters = nfc(text).strip()  # as much as every match is known to hold
            self._form = forms.form(case, diacritics)
            self._expression = _literal(self._shaped(self.letters), mode, diacritics)
        self.skeleton = forms.skeleton(f" {self.letters} " if mode == WORD else self.letters)

    def is_in(self, line: str, seconds: float | None = None) -> bool:
        """Raises TimeoutError after that long."""
        if line and line not in self._found:
            try:
                if match := self._expression.search(self._shaped(line), timeout=seconds):
                    self._found[line] = match.span()
            except MemoryError:
                raise Refusal("That expression takes too much memory. Simplify it.") from None
        return line in self._found

    def place_in(self, line: str) -> tuple[int, int] | None:
        """Of the first match in the line as written, with all the marks of its letters."""
        if not self.is_in(line):
            return None

        first, last = self._found[line]
        ends = list(accumulate((len(self._shaped(one)) for one in line), initial=0))
        start = bisect_right(ends, first) - 1
        end = bisect_right(ends, ends[bisect_left(ends, last)]) - 1  # with dropped tone letters

        edges = [0, *(grapheme.end() for grapheme in regex.finditer(r"\X", line))]
        return edges[bisect_right(edges, start) - 1], edges[bisect_left(edges, max(start, end))]

    def _shaped(self, text: str) -> str:
        return text if self._form is None else text.translate(self._form)


def _literal(text: str, mode: str, diacritics: bool) -> regex.Pattern[str]:
    if not text.strip():
        raise Refusal("That has only diacritics. To search for them, make diacritics count.")

    words = r"\s+".join(map(regex.escape, text.split()))
    if mode == WORD:
        return regex.compile(f"(?<!{forms.IN_WORD}){words}(?!{forms.IN_WORD})")

    # Where diacritics count, `a` is not the start of `á`.
    has_letters = any(map(str.isalpha, text))
    return regex.compile(
        words + (expressions.NO_MARK_FOLLOWS if diacritics and has_letters else "")
    )
