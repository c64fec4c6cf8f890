"""Checks on whether the text is as long as its time."""

from math import log

from corpus.pipeline.checks.check import check
from corpus.pipeline.checks.norms import Norms
from corpus.pipeline.checks.text import Read

# A pace is odd past both a ratio to the usual one and a number of standard deviations.
# Pauses and song slow real speech down far more than anything speeds it up.
_ODD = (log(1.5), 3)
_FAR_TOO_FAST = (log(2), 4)
_FAR_TOO_SLOW = (log(3), 5)

# A word may be given this long with its silence, and a whole passage has pauses in it.
_BRIEF_MS, _PASSAGE_MS = 3_000, 30_000
_MOST_LETTERS_A_SECOND, _SPARE_LETTERS = 45, 20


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
