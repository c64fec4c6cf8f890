"""Words in brackets. Transcribers bracket their notes, but also sounds, doubts and overlaps."""

import re

_OPENING = re.compile(r"[\[({<（【]")
_BRACKETED = re.compile(
    r"""
    (?<![\w\]]) (?:\[[^\[\]]++\] | \(++[^()]++\)++ | \{[^{}]++\} | <[^<>]++>) (?!\w)  # not wor(d)
  | （[^（）]++） | 【[^【】]++】                                    # in scripts with no spaces
    """,
    re.VERBOSE,
)
_WORD = re.compile(r"[^\W\d_]{2}")  # `(.)`, `(0.4)` and `[00:15]` are times

# Angle brackets round a whole line mark a manner of speaking or a change of language.
_WHOLE_LINE = re.compile(
    r"(\[[^\[\]]++\]|\([^()]++\)|\{[^{}]++\}|（[^（）]++）|【[^【】]++】)[.!?。]*+"
)


def without_comments(text: str) -> str:
    if not _OPENING.search(text):
        return text
    return _BRACKETED.sub(lambda found: "" if _WORD.search(found[0]) else found[0], text)


def is_all_bracketed(text: str) -> bool:
    return _WHOLE_LINE.fullmatch(text) is not None
