"""Telling a line that was pasted from one that was said again, within one recording.

What is said again takes about as long again, and means the same. And a recording that repeats many
of its lines, as elicitation and song do, does so on purpose.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from math import log
from statistics import median, pstdev

from rapidfuzz.distance import Indel, Levenshtein

from corpus.pipeline.repeats.lines import Found, Written, bare, letters_in, places_of

Keyed = tuple[Written, str]  # with its bare text

_PHRASE, _SENTENCE = 12, 20  # letters; people often repeat what is shorter than a sentence
_FEWEST_STAMPS, _FEWEST_SHORT_STAMPS = 6, 10
_UNEVEN = 0.25  # the standard deviation of the logarithms of their lengths in time
_LONG_FOR_A_WORD_MS = 1500

_HABIT_SHARE = 0.2  # of the lines that repeat another
_FEWEST_LINES = 10  # to know whether there is such a habit
_SAME_LINE = 0.95  # it may have had a letter mended since
_OTHER_LENGTH = 1.5
_OTHER_MEANING = 0.5


def pasted_in(lines: Sequence[Keyed]) -> Found:
    """The lines are in order of time."""
    groups = defaultdict(list)
    for line, key in lines:
        groups[key].append(line)

    phrases = {key: own for key, own in groups.items() if letters_in(key) >= _PHRASE}
    counts = list(map(len, phrases.values()))
    repeats = sum(counts) - len(counts)

    def is_habit(besides: int) -> bool:
        """Whether it repeats sentences, besides one that stands in this many lines."""
        return repeats - (besides - 1) > _HABIT_SHARE * (sum(counts) - besides)

    stamps = [own for key, own in phrases.items() if _are_many(own, key) and not is_habit(len(own))]
    found: Found = {}
    for own in filter(_is_uneven, [*stamps, *_short_runs(lines)]):
        lengths = [line.span.length for line in own]
        shared = {"others": len(own) - 1, "shortest_ms": min(lengths), "longest_ms": max(lengths)}
        for line in own:
            found[line.id, "stamped_text"] = {**shared, "places": places_of(own, line)}

    if len(lines) >= _FEWEST_LINES:
        for one, other, key in _doubled(lines):
            if len(groups[key]) <= 2 and not is_habit(2) and (sign := _sign_of_paste(one, other)):
                found[one.id, "pasted_text"] = {"sign": sign, "places": [other.place]}
                found[other.id, "pasted_text"] = {"sign": sign, "places": [one.place]}
    return found


def _are_many(lines: list[Written], key: str) -> bool:
    """A formula is said more often than a sentence, and is over in a moment."""
    if len(lines) < _FEWEST_SHORT_STAMPS:
        return len(lines) >= _FEWEST_STAMPS and letters_in(key) >= _SENTENCE
    is_long = letters_in(key) >= _SENTENCE
    return is_long or median(line.span.length for line in lines) > _LONG_FOR_A_WORD_MS


def _short_runs(lines: Sequence[Keyed]) -> Iterator[list[Written]]:
    """A listener's `yes` has the speaker's lines between."""
    for key, keyed in groupby(lines, key=lambda one: one[1]):
        run = [line for line, _ in keyed]
        if _are_many(run, key) and letters_in(key) < _PHRASE:
            yield run


def _is_uneven(lines: list[Written]) -> bool:
    return pstdev([log(max(line.span.length, 1)) for line in lines]) > _UNEVEN


def _doubled(lines: Sequence[Keyed]) -> Iterator[tuple[Written, Written, str]]:
    """Sentences that one speaker seems to say twice running."""
    by_speaker = sorted(lines, key=lambda one: one[0].speaker)
    for (one, key), (other, next_key) in pairwise(by_speaker):
        if (
            Levenshtein.normalized_similarity(key, next_key, score_cutoff=_SAME_LINE)
            and one.speaker == other.speaker
            and letters_in(key) >= _SENTENCE
        ):
            yield one, other, key


def _sign_of_paste(one: Written, other: Written) -> str:
    meanings = bare(one.translation), bare(other.translation)
    are_sentences = min(map(letters_in, meanings)) >= _SENTENCE  # and no note such as `again`
    if are_sentences and Indel.normalized_similarity(*meanings) < _OTHER_MEANING:
        return "translation"

    shorter, longer = sorted([one.span.length, other.span.length])
    return "length" if longer > _OTHER_LENGTH * shorter else ""
