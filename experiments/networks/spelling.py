"""Any language's text in a CTC model's tokens. It is romanised only as far as the model needs."""

import unicodedata
from collections.abc import Mapping
from difflib import SequenceMatcher
from functools import cache, lru_cache
from typing import Any

import numpy as np

from corpus.pipeline.alignment.emissions import BLANK, Spelling
from corpus.pipeline.normalising import normalise
from corpus.pipeline.text import fold, nfc

_MOST_COLUMNS = 128
_WORD_MARKS = "▁Ġ"  # begin the pieces that begin a word
_SOUNDED = {"Ll", "Lu", "Lo"}  # Unicode's letters, but for modifiers
_UNSPOKEN = ("time_stamps", "pauses", "comments", "not_made_out")

# Letters that uroman keeps, drops or takes for their Greek names, as linguists use them.
_PHONETIC = str.maketrans(
    {"ɸ": "f", "ʔ": "", "ʕ": "", "ɂ": "", "ː": "", "ˑ": "", "ˈ": "", "ˌ": "", "ʼ": "", "ʻ": ""}
    | {"ꞌ": "", "ˀ": "", "ˤ": "", "ǀ": "t", "ǁ": "k", "ǂ": "k", "ǃ": "k", "ʘ": "p", "’": "'"}
)


class Speller:
    """It also says which column each of the model's outputs goes to.

    Outputs that differ only in case share one, and all that is no letter counts as blank. A model
    with thousands of outputs may write an unknown language in any of its scripts, so there all
    that begin with the same sound share a column.
    """

    def __init__(self, vocabulary: Mapping[str, int], outputs: int, blank: int) -> None:
        pieces = {
            output: nfc(token.lstrip(_WORD_MARKS).lower())
            for token, output in vocabulary.items()
            if output < outputs and output != blank and _is_letters(token.lstrip(_WORD_MARKS))
        }
        distinct = set(pieces.values())
        is_large = len(distinct) >= _MOST_COLUMNS
        names = {piece: _romanised(piece)[:1] if is_large else piece for piece in distinct}

        self.columns = ["", *sorted(set(names.values()) - {""})]
        self._column_of = {piece: self.columns.index(name) for piece, name in names.items()}
        self._longest = max(map(len, distinct), default=1)

        self.column_of_output = np.full(outputs, BLANK, np.intp)
        self.column_of_output[list(pieces)] = [self._column_of[one] for one in pieces.values()]
        self._spell_word = lru_cache(1 << 16)(self._spelt)

    def spell(self, text: str) -> Spelling:
        """Pause marks, remarks in brackets and punctuation get no tokens."""
        words = text.split()
        tokens: list[int] = []
        word_of: list[int] = []
        letters = unspelt = 0
        for place, word in _spoken(words):
            own, missed = self._spell_word(nfc(word.lower()))
            tokens += own
            word_of += [place] * len(own)
            letters, unspelt = letters + len(own) + missed, unspelt + missed

        arrays = np.array(tokens, np.int16), np.array(word_of, np.int32)
        return Spelling(tuple(words), *arrays, unspelt / max(1, letters))

    def _spelt(self, word: str) -> tuple[list[int], int]:
        """Its columns, and how many of its letters have none."""
        tokens: list[int] = []
        missed = 0
        for run, column in self._pieces(word):
            if column is not None:
                tokens.append(column)
                continue

            missed += sum(unicodedata.category(one) == "Co" for one in run)  # a font's own letters
            for rest, stand_in in self._pieces(_romanised(run)):
                if stand_in is not None:
                    tokens.append(stand_in)
                else:
                    missed += sum(unicodedata.category(one) in _SOUNDED for one in rest)
        return [token for token in tokens if token != BLANK], missed

    def _pieces(self, word: str) -> list[tuple[str, int | None]]:
        """The longest that the model has, and between them the runs that it has not."""
        found: list[tuple[str, int | None]] = []
        while word:
            starts = (word[:size] for size in range(self._longest, 0, -1))
            piece = next((one for one in starts if one in self._column_of), word[0])
            word = word[len(piece) :]

            column = self._column_of.get(piece)
            if column is None and found and found[-1][1] is None:
                piece = found.pop()[0] + piece
            found.append((piece, column))
        return found


def _is_letters(token: str) -> bool:
    return bool(token) and all(unicodedata.category(one)[0] in "LM" for one in token)


def _spoken(words: list[str]) -> list[tuple[int, str]]:
    """What is left of each word without the transcriber's marks, and its place."""
    left = normalise(" ".join(words), _UNSPOKEN).split()
    if left == words:
        return list(enumerate(words))

    spoken = []
    for _, first, stop, start, end in SequenceMatcher(None, words, left, False).get_opcodes():
        for offset, word in enumerate(left[start:end]):
            spoken.append((min(first + offset, max(first, stop - 1), len(words) - 1), word))
    return spoken


def _romanised(text: str) -> str:
    text = text.translate(_PHONETIC)
    plain = "".join(one for one in fold(text) if unicodedata.category(one)[0] not in "PSNC")
    if plain.isascii():
        return plain
    return fold(_uroman().romanize_string(text).translate(_PHONETIC))


@cache
def _uroman() -> Any:
    """It takes three seconds to load, which text in plain or accented Latin letters is spared."""
    from uroman import Uroman

    return Uroman()
