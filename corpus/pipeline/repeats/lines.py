"""A transcribed line, and the form in which lines are compared."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from corpus.pipeline.search.forms import skeleton
from corpus.pipeline.spans import Span

Evidence = dict[str, Any]
Found = dict[tuple[int, str], Evidence]  # by a line's id and a check's name

MOST_PLACES = 3  # that one finding names

# Ethiopic, Cherokee, Canadian syllabics, kana, Han, Yi, Vai and Hangul: a sign is a whole syllable.
_SYLLABLE = re.compile(
    "[\u1200-\u167f\u3040-\u30ff\u3400-\ua63f\uac00-\ud7a3\uf900-\ufaff\U00020000-\U0003ffff]"
)


class Written(NamedTuple):
    id: int
    recording: int
    span: Span
    speaker: int
    text: str
    translation: str = ""

    @property
    def place(self) -> list[int]:
        return [self.recording, *self.span]


def bare(text: str) -> str:
    """Without case, accents, punctuation or spaces, on which two transcribers seldom agree."""
    return skeleton(text).replace(" ", "")


def letters_in(key: str) -> int:
    """The length of bare text, as if it were written in an alphabet."""
    return len(key) if key.isascii() else len(key) + len(_SYLLABLE.findall(key))


def places_of(lines: Iterable[Written], but: Written) -> list[list[int]]:
    places = []
    for line in lines:
        if line.id != but.id:
            places.append(line.place)
        if len(places) == MOST_PLACES:
            break
    return places
