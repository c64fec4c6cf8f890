"""Checks on a segment's text, times and speaker."""

import re
from functools import lru_cache
from math import log
from typing import NamedTuple

from corpus.pipeline.checks.brackets import is_all_bracketed, without_comments
from corpus.pipeline.checks.check import CheckSet
from corpus.pipeline.checks.norms import Line, Norms, norms_of, pace_of, palette

__all__ = ["Line", "Norms", "check", "check_text", "norms_of", "palette"]

# A pace is odd past both a ratio to the usual one and a number of standard deviations.
# Pauses and song slow real speech down far more than anything speeds it up.
_ODD = (log(1.5), 3)
_FAR_TOO_FAST = (log(2), 4)
_FAR_TOO_SLOW = (log(3), 5)

# A word may be given this long with its silence, and a whole passage has pauses in it.
_BRIEF_MS, _PASSAGE_MS = 3_000, 30_000
_MOST_LETTERS_A_SECOND, _SPARE_LETTERS = 45, 20

_GARBLED = re.compile("[\ufffd\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f]")
_DOUBTFUL_LABEL = re.compile(
    r"""
    \? | \w\s*+[+&/]\s*+\w
  | \b(?:unknown|unidentified|unspecified|unclear|unk|xxx+|all|both|several|everyone|audience
      |inconnue?|tous|desconocid[oa]|desconhecid[oa]|todos|varios|unbekannt|alle|неизвестн\w+|все)\b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CHANGE_OF_TURN = re.compile(r"\s[A-Z][A-Z\d]{0,3}:\s")


class Read(NamedTuple):
    line: Line
    norms: Norms
    spoken: str  # the text without what is in brackets
    haste: float  # the logarithm of its pace over the usual one; 0 if that is unknown
    in_brackets: bool  # all of it, and not by habit or to mark an overlap


check = CheckSet[Read]()


def check_text(line: Line, norms: Norms) -> tuple[str, ...]:
    """The names of the checks that fire."""
    spoken, in_brackets = without_comments(line.text), False
    if spoken != line.text and is_all_bracketed(line.text):
        marks_overlap = line.overlap_ms > 0 and line.text.startswith("[")
        in_brackets = not (norms.brackets_lines or marks_overlap)
        spoken = spoken if in_brackets else line.text

    # Words in brackets may or may not have been said, so the line has the benefit of the doubt.
    haste = 0.0
    if norms.pace is not None and not in_brackets:
        haste = pace_of(line.text, line.span) - norms.pace
        if haste > 0 and spoken != line.text:
            haste = max(pace_of(spoken, line.span) - norms.pace, 0)

    return check.fired(Read(line, norms, spoken, haste, in_brackets))


def _is_past(distance: float, limit: tuple[float, int], norms: Norms) -> bool:
    return distance > limit[0] and distance > limit[1] * norms.spread


@check(
    points=-15,
    label="Odd speaking rate",
    explanation="The text is rather long or short for its time, beside other lines in this "
    "language and collection.",
)
def odd_rate(read: Read) -> bool:
    is_odd = _is_past(abs(read.haste), _ODD, read.norms)
    return is_odd and not too_much_text(read) and not too_little_text(read)


@check(
    points=-35,
    label="Too much text for its time",
    explanation="This could hardly be said in the time. The text may belong to another segment, "
    "or a boundary may be misplaced.",
)
def too_much_text(read: Read) -> bool:
    if read.norms.text_follows_time and _is_past(read.haste, _FAR_TOO_FAST, read.norms):
        return True

    most = _SPARE_LETTERS + _MOST_LETTERS_A_SECOND * read.line.span.length / 1000
    return len(read.spoken) > most and sum(map(str.isalpha, read.spoken)) > most


@check(
    points=-35,
    label="Too little text for its time",
    explanation="Other lines of this length have several times as much text. Some of the speech "
    "may not be written down.",
)
def too_little_text(read: Read) -> bool:
    return (
        _is_past(-read.haste, _FAR_TOO_SLOW, read.norms)
        and read.norms.text_follows_time
        and _BRIEF_MS < read.line.span.length <= _PASSAGE_MS
    )


@check(
    points=-5,
    label="Overlap",
    explanation="Someone else speaks during this segment, and their words are not in its text.",
)
def overlap(read: Read) -> bool:
    return read.line.overlap_ms > 0


@check(
    points=-5,
    label="Uncertain speaker",
    explanation="The speaker's label shows doubt or names several people, or the text marks a "
    "change of speaker.",
)
def uncertain_speaker(read: Read) -> bool:
    _, text, speaker, _ = read.line
    return _is_doubtful(speaker) or (":" in text and _CHANGE_OF_TURN.search(text) is not None)


@lru_cache(maxsize=1024)
def _is_doubtful(label: str) -> bool:
    return _DOUBTFUL_LABEL.search(label) is not None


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
