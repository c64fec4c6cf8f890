"""Checks on who speaks."""

import re
from functools import lru_cache

from corpus.pipeline.checks.check import check
from corpus.pipeline.checks.text import Read

_DOUBTFUL_LABEL = re.compile(
    r"""
    \? | \w\s*+[+&/]\s*+\w
  | \b(?:unknown|unidentified|unspecified|unclear|unk|xxx+|all|both|several|everyone|audience
      |inconnue?|tous|desconocid[oa]|desconhecid[oa]|todos|varios|unbekannt|alle|неизвестн\w+|все)\b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CHANGE_OF_TURN = re.compile(r"\s[A-Z][A-Z\d]{0,3}:\s")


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
