"""A language's characters in one collection: which are its own, and which have strayed in."""

import unicodedata
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

_FEWEST_USES = 4
_RAREST_SHARE = 1 / 5_000

_PALETTE_SIZE = 40

_GREEK_IN_IPA = "βθχ"
_NO_PUNCTUATION = "#%&*@\\_"  # though Unicode files them there
_JOINERS = "\u200b\u200c\u200d\u200e\u200f\u061c"  # they shape and order many scripts
_JAPANESE = {"HIRAGANA": "CJK", "KATAKANA": "CJK", "IDEOGRAPHIC": "CJK"}


class Alphabet:
    """From a count of characters. A rare letter of a usual script, such as a capital, belongs."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        fewest = max(_FEWEST_USES, sum(counts.values()) * _RAREST_SHARE)
        kinds: Counter[str] = Counter()
        for character, count in counts.items():
            kinds[_kind(character)] += count

        self._kinds = {kind for kind, count in kinds.items() if count >= fewest} | {""}
        self._seen = frozenset(each for each in counts if _kind(each) in self._kinds)

    def covers(self, text: str) -> bool:
        return self._seen.issuperset(text) or all(_kind(each) in self._kinds for each in text)


@lru_cache(maxsize=8192)
def _kind(character: str) -> str:
    """What must be usual for a character to belong. Empty if it belongs in any text."""
    category = unicodedata.category(character)
    if character.isspace() or character in _GREEK_IN_IPA + _JOINERS:
        return ""
    if category[0] in "PM" or category in ("Lm", "Sk"):
        return character if character in _NO_PUNCTUATION else ""

    if category[0] == "L":
        script = unicodedata.name(character, "UNNAMED").split()[0]
        return _JAPANESE.get(script, script)
    return "digit" if category[0] == "N" else character


def own_letters(counts: Mapping[str, int]) -> list[str]:
    """The letters and marks that a plain keyboard lacks, commonest first."""
    own = [each for each in counts if not each.isascii() and _is_letter_or_mark(each)]
    own.sort(key=lambda each: (-counts[each], each))

    # Where there is no room for all, a rare letter is missed more than a capital.
    kept = sorted(own, key=str.isupper)[:_PALETTE_SIZE]
    return [each for each in own if each in kept]


def _is_letter_or_mark(character: str) -> bool:
    """Also tone letters, a font's own letters, raised tone numbers and the curly glottal stop."""
    category = unicodedata.category(character)
    return category[0] in "LM" or category in ("Sk", "Co", "No") or character in "’‘"
