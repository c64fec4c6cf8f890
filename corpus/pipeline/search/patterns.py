"""What a person searches for, and where it lies in a line."""

from bisect import bisect_left, bisect_right
from itertools import accumulate

import regex

from corpus.pipeline.errors import Refusal
from corpus.pipeline.search import forms
from corpus.pipeline.text import nfc

WORD, SUBSTRING, REGEX = MODES = ("word", "substring", "regex")
MAX_LENGTH = 500
MAX_REPEATS = 10_000  # the engine unrolls them as it compiles, which has no time limit

IN_WORD = "[" + "".join(rf"\p{{{category}}}" for category in forms.WORD_CATEGORIES) + "]"

_NO_MARK_FOLLOWS = rf"(?!(?=\p{{M}})[{forms.DIACRITICS}])"
_PLAIN_SYNTAX = regex.compile(
    r"""(?:
        (?: (?P<letter>\w) | \\[bBdDsSwWAZX\W] | \\[pP]\{\w+\}
          | \[\^?+[^\[\]\\]+\] | [^\w\\()\[|{] )
        (?: [?*+] | \{[\d,]+\} )*
    )+""",
    regex.VERBOSE,
)


class Pattern:
    def __init__(self, text: str, mode: str, case: bool, diacritics: bool) -> None:
        """`case` and `diacritics` say whether those must match too."""
        if len(text) > MAX_LENGTH:
            raise Refusal(f"A search can have at most {MAX_LENGTH} characters.")

        text = nfc(text)
        self.case, self.diacritics = case, diacritics
        self.letters = text  # as much as every match is known to hold
        self._form: forms.Table | None = forms.form(case, diacritics)
        if mode == REGEX:
            self._form = None if diacritics else forms.form(case=True, diacritics=False)
            self._expression = _compiled(self._shaped(text), 0 if case else regex.IGNORECASE)
            self.letters = _required_letters(self._shaped(text))
            self.skeleton = forms.skeleton(self.letters)
        else:
            self._expression = _literal(self._shaped(text), mode, diacritics)
            self.skeleton = forms.skeleton(f" {text} " if mode == WORD else text.strip())

    def is_in(self, line: str, seconds: float) -> bool:
        """Raises TimeoutError after that long."""
        return bool(line and self._expression.search(self._shaped(line), timeout=seconds))

    def place_in(self, line: str) -> tuple[int, int] | None:
        """Of the first match in the line as written, with all the marks of its letters."""
        match = self._expression.search(self._shaped(line)) if line else None
        if not match:
            return None

        ends = list(accumulate((len(self._shaped(one)) for one in line), initial=0))
        start, end = bisect_right(ends, match.start()) - 1, bisect_left(ends, match.end())
        end = bisect_right(ends, ends[end]) - 1  # with any tone letters that were dropped
        edges = [0, *(grapheme.end() for grapheme in regex.finditer(r"\X", line))]
        return edges[bisect_right(edges, start) - 1], edges[bisect_left(edges, max(start, end))]

    def _shaped(self, text: str) -> str:
        return text if self._form is None else text.translate(self._form)


def _literal(text: str, mode: str, diacritics: bool) -> regex.Pattern[str]:
    if not text.strip():
        raise Refusal("That has only diacritics. To search for them, make diacritics count.")

    words = r"\s+".join(map(regex.escape, text.split()))
    if mode == WORD:
        return regex.compile(f"(?<!{IN_WORD}){words}(?!{IN_WORD})")

    # Where diacritics count, `a` is not the start of `á`.
    ends_in_letter = any(map(str.isalpha, text))
    return regex.compile(words + (_NO_MARK_FOLLOWS if diacritics and ends_in_letter else ""))


def _compiled(text: str, flags: int) -> regex.Pattern[str]:
    repeats = 1
    for count in regex.findall(r"\{\s*(\d[\d\s]*)", text):
        repeats *= max(1, int("".join(count.split())))
    if repeats > MAX_REPEATS:
        raise Refusal(f"Its counts in braces multiply to more than {MAX_REPEATS:,}.")

    try:
        return regex.compile(text, flags, cache_pattern=False)
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        raise Refusal(f"That is not a regular expression: {error}.") from error


def _required_letters(expression: str) -> str:
    """The longest run of letters that every match holds, as far as the syntax is plain."""
    has_choices_or_flags = regex.search(r"\||\(\?[^:=!<]", expression)
    if has_choices_or_flags or not (match := _PLAIN_SYNTAX.match(expression)):
        return ""

    runs, end = [""], 0
    for start, after in match.spans("letter"):
        if expression[after : after + 1] not in ("?", "*", "{"):
            runs += [""] if start > end else []
            runs[-1] += expression[start]
            end = after
    return max(runs, key=len)
