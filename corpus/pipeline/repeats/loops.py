"""A stretch of text that comes round again and again, as when a speech recogniser is stuck."""

import re
from math import exp

from corpus.pipeline.checks.norms import pace_of
from corpus.pipeline.repeats.lines import Evidence, Written, letters_in

_FEWEST_TURNS = 4  # storytellers often say a thing three times
_MANY_TURNS = 8
_FEWEST_LETTERS = 24  # in all its turns; less is reduplication, laughter or a drawn-out vowel

_LOOP = re.compile(rf"(.{{1,120}}?)\1{{{_FEWEST_TURNS - 1},}}")

# Songs loop too, but in the time that it takes to sing them.
_TOO_FAST = 1.6  # times the usual pace
_COMMON_PACE = 2.7  # 15 characters a second, where a language has too few lines to have its own


def loop_in(line: Written, key: str, usual_pace: float | None) -> tuple[str, Evidence] | None:
    """The check that fires, if one loop takes up half of the line's bare text, `key`."""
    middle = len(key) // 2
    if key.count(key[middle : middle + 2]) < _FEWEST_TURNS - 1:
        return None

    loop = max(_LOOP.finditer(key), key=lambda found: len(found[0]), default=None)
    if not loop or 2 * len(loop[0]) < len(key) or letters_in(loop[0]) < _FEWEST_LETTERS:
        return None

    turns = len(loop[0]) // len(loop[1])
    haste = exp(pace_of(line.text, line.span) - (usual_pace or _COMMON_PACE))
    if haste > _TOO_FAST:
        return "looping_text", {"turns": turns, "haste": round(haste, 1)}
    return ("repetitive_text", {"turns": turns}) if turns >= _MANY_TURNS else None
