"""Counting the errors in one line, with tone marks intact.

A character is a code point in NFC, and a space is one too, as in jiwer. So a wrong or missing tone
is an error, however either side composes its letters.
"""

from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from corpus.pipeline.normalising import DEFAULT_RULES, normalise
from corpus.pipeline.text import nfc

MAX_CHARACTERS = 20_000  # in a line: twice what is said in the longest clip

_RULES = (*DEFAULT_RULES, "punctuation", "lower_case")
_LETTER = regex.compile(r"\X")


class Errors(NamedTuple):
    """Substitutions, deletions and insertions, beside the length of the reference."""

    char_errors: int
    chars: int
    word_errors: int
    words: int


class Change(NamedTuple):
    """A stretch of two aligned lines."""

    reference: str
    hypothesis: str

    @property
    def is_same(self) -> bool:
        return self.reference == self.hypothesis


def comparable(text: str) -> str:
    """In NFC and lower case, without markup or punctuation. Editors curl apostrophes unasked."""
    return normalise(nfc(text), _RULES).replace("’", "'")


def count(reference: str, hypothesis: str) -> Errors:
    right, heard = comparable(reference), comparable(hypothesis)
    words = right.split()
    return Errors(
        char_errors=Levenshtein.distance(right, heard),
        chars=len(right),
        word_errors=Levenshtein.distance(words, heard.split()),
        words=len(words),
    )


def changes(reference: str, hypothesis: str) -> list[Change]:
    """For showing. A mark stays with its letter, so a wrong tone shows as a wrong letter."""
    right, heard = (_LETTER.findall(comparable(text)) for text in (reference, hypothesis))

    found: list[Change] = []
    for step in Levenshtein.opcodes(right, heard):
        was = "".join(right[step.src_start : step.src_end])
        now = "".join(heard[step.dest_start : step.dest_end])
        if found and step.tag != "equal" and not found[-1].is_same:
            earlier = found.pop()
            was, now = earlier.reference + was, earlier.hypothesis + now
        found.append(Change(was, now))
    return found
