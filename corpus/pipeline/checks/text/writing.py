"""Checks on the characters and brackets of the text."""

import re

from corpus.pipeline.checks.check import check
from corpus.pipeline.checks.text import Read

_GARBLED = re.compile("[\ufffd\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f]")


@check(
    points=-5,
    label="Stray characters",
    explanation="The text has a symbol, a digit or a letter of another script that this language "
    "hardly ever has in this collection.",
)
def stray_characters(read: Read) -> bool:
    alphabet = read.norms.alphabet
    return alphabet is not None and not alphabet.covers(read.spoken) and not garbled_text(read)


@check(
    points=-35,
    label="Garbled text",
    explanation="The text has a control code or the sign �, which is left where a letter was lost "
    "in converting a file.",
)
def garbled_text(read: Read) -> bool:
    return _GARBLED.search(read.line.text) is not None


@check(
    points=-10,
    label="Bracketed comment",
    explanation="Some words are in brackets. They may be a note, and not what was said.",
)
def bracketed_comment(read: Read) -> bool:
    return read.spoken != read.line.text and not read.in_brackets


@check(
    points=-35,
    label="All in brackets",
    explanation="The whole text is in brackets. It may be a note, or a guess at what was said.",
)
def all_in_brackets(read: Read) -> bool:
    return read.in_brackets and not only_comment(read)


@check(
    points=-60,
    label="Nothing but a comment",
    explanation="The whole text is a remark in brackets, such as [a door slams].",
)
def only_comment(read: Read) -> bool:
    text = read.line.text
    # Round brackets also hold a guess at the words, and square ones a phonetic form.
    return read.in_brackets and text[0] != "(" and " " in text and text.isascii()
