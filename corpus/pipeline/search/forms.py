"""Forms of NFC text for comparing. Each maps letter by letter, so a match can be traced back."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

# Accents, Cyrillic titlos, Hebrew points, Arabic vowel signs and tatweel, and IPA's tone
# letters and stress marks. Not the vowel signs of Indic scripts or Thai.
DIACRITICS = (
    "\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\ufe20-\ufe2f\u0483-\u0487"
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670\u0640\u02e5-\u02e9\u02c8\u02cc"
    "\u00ad\u200c\u200d"  # unseen, so a searcher cannot know that they are there
)
APOSTROPHES = "'’‘ʼʻꞌ`´"

# Beside letters, marks and digits: a project's own font's letters, tone letters, and joiners.
_CATEGORIES = ("L", "M", "N", "Co")
_ALSO = "\u02c2-\u02ff\ua700-\ua721\u00ad\u200c\u200d"
IN_WORD = "[" + "".join(rf"\p{{{category}}}" for category in _CATEGORIES) + _ALSO + "]"

_ALSO_IN_WORD = re.compile(f"[{_ALSO}]")
_DIACRITIC = re.compile(f"[{DIACRITICS}]")
_SPACES = re.compile("  +")


class Table(dict[int, str]):
    """For `str.translate`. It works a character out when it first meets it."""

    def __init__(self, change: Callable[[str], str]) -> None:
        self._change = change

    def __missing__(self, code: int) -> str:
        self[code] = self._change(chr(code))
        return self[code]


@cache
def form(case: bool, diacritics: bool) -> Table:
    """What is false is dropped. Diacritics that are kept stand apart from their letters."""

    def change(character: str) -> str:
        cased = character if case else character.casefold()
        if diacritics:
            apart = unicodedata.normalize("NFD", cased)
            return apart if _DIACRITIC.search(apart) else cased
        if cased in APOSTROPHES:
            return "'"
        if not _is_of_a_word(character):
            return cased

        apart = unicodedata.normalize("NFKD", cased)
        bare = _DIACRITIC.sub("", apart if case else apart.casefold())
        return unicodedata.normalize("NFC", "".join(filter(_is_of_a_word, bare)))

    return Table(change)


def skeleton(text: str) -> str:
    """Bare words, one space apart. Whatever matches in any other form matches in this one."""
    return _SPACES.sub(" ", text.translate(_SKELETON))


def _is_of_a_word(character: str) -> bool:
    return unicodedata.category(character).startswith(_CATEGORIES) or bool(
        _ALSO_IN_WORD.match(character)
    )


def _bare(character: str) -> str:
    return "".join(
        one if _is_of_a_word(one) and one not in APOSTROPHES else " "
        for one in character.translate(form(case=False, diacritics=False))
    )


_SKELETON = Table(_bare)
