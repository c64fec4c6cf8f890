"""What each of a CTC model's output rows writes."""

import json
import tempfile
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import transformers

_BLANK, _UNKNOWN, _WORD_BREAK = "<pad>", "<unk>", "|"


@dataclass(frozen=True)
class Alphabet:
    letters: tuple[str, ...]  # one for each row. The blank and other special tokens write nothing
    blank: int

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {letter: row for row, letter in enumerate(self.letters)}

    def rows(self, text: str) -> list[int]:
        return [self._rows[letter] for letter in spelling(text)]

    def extended(self, counts: Counter[str]) -> "Alphabet":
        """With a row for every letter counted. One that it knows in the other case keeps its row.

        That is so only where the model has one case, and the transcripts prefer the other.
        """
        letters = list(self.letters)
        for letter in sorted(set(counts) - set(letters)):
            other = letter.swapcase()
            if other in self._rows and other in letters and counts[other] < counts[letter]:
                letters[self._rows[other]] = letter
        return Alphabet((*letters, *sorted(set(counts) - set(letters))), self.blank)


NO_LETTERS = Alphabet(("", "", " "), blank=0)  # for an encoder that never had a head


def spelling(text: str) -> str:
    return " ".join(text.split())


def frames_needed(text: str) -> int:
    """A blank must part a letter from its double."""
    letters = spelling(text)
    return len(letters) + sum(one == other for one, other in pairwise(letters))


def alphabet_of(tokenizer: Any, rows: int, blank: int) -> Alphabet:
    word_break = getattr(tokenizer, "word_delimiter_token", None)
    specials = set(tokenizer.all_special_tokens)
    is_lowered = getattr(tokenizer, "do_lower_case", False)

    letters = [""] * rows
    for token, row in tokenizer.get_vocab().items():
        if row >= rows or row == blank:
            continue
        if token == word_break:
            letters[row] = tokenizer.replace_word_delimiter_char
        elif token not in specials:
            letters[row] = token.lower() if is_lowered else token
    if " " not in letters:
        letters = [letter.replace("▁", " ") for letter in letters]
    return Alphabet(tuple(letters), blank)


def tokenizer_for(alphabet: Alphabet) -> Any:
    """A stock tokenizer that writes exactly these letters.

    Once loaded, it takes `|` for the word break whatever it was saved with. So where that is a
    letter, as for a click, the break is told to write `|`, and the space gets a token of its own.
    """
    word_break = _WORD_BREAK if _WORD_BREAK in alphabet.letters else " "
    spare = iter([_UNKNOWN, *(f"<unused{row}>" for row in range(len(alphabet.letters)))])

    rows = {_BLANK: alphabet.blank}
    for row, letter in enumerate(alphabet.letters):
        token = _WORD_BREAK if letter == word_break else letter
        if row != alphabet.blank:
            rows[token if token and token not in rows else next(spare)] = row

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "vocab.json"
        path.write_text(json.dumps(rows))
        return transformers.Wav2Vec2CTCTokenizer(
            str(path),
            bos_token=None,
            eos_token=None,
            unk_token=_UNKNOWN,
            pad_token=_BLANK,
            replace_word_delimiter_char=word_break,
            extra_special_tokens=[token for token in rows if token.startswith("<unused")],
            clean_up_tokenization_spaces=False,
        )
