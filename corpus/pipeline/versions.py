"""Several annotation files for one recording: release its speech once, and find what conflicts."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import chain
from typing import NamedTuple

from corpus.pipeline.pairing.groups import Groups, grouped
from corpus.pipeline.spans import Span
from corpus.pipeline.text import fold, nfc

MAX_DRIFT_MS = 300  # neighbouring lines overlap by this much when a boundary has only been moved
MIN_COINCIDENCE = 0.7  # of the longer of two stretches, for both to be the same stretch
MIN_LIKENESS = 0.6  # of two texts, for one to be a correction of the other
COMPARED_CHARACTERS = 300  # comparing is quadratic, and a line's opening is enough to tell


@dataclass(frozen=True, slots=True)
class Line:
    span: Span  # in the recording's time
    speaker: str
    text: str


@dataclass(frozen=True, slots=True)
class Conflict:
    span: Span
    lines: dict[str, tuple[int, ...]]  # indexes, by path


@dataclass(frozen=True, slots=True)
class Reconciled:
    kept: dict[str, tuple[int, ...]]  # indexes, by path
    conflicts: tuple[Conflict, ...]  # those still unsettled, in order of time


class _Entry(NamedTuple):
    span: Span
    path: str
    number: int
    speaker: str
    words: tuple[str, ...]

    @property
    def voice(self) -> tuple[str, str]:
        return self.path, self.speaker


_Pair = tuple[_Entry, _Entry]


def reconcile(versions: Mapping[str, Sequence[Line]], preferred: str = "") -> Reconciled:
    """`preferred` is the path that a person chose. It settles every conflict."""
    entries = sorted(
        _Entry(line.span, path, number, fold(line.speaker), tuple(nfc(line.text).split()))
        for path, lines in versions.items()
        for number, line in enumerate(lines)
    )
    pairs = _same_speech(entries)
    rivals = grouped([*pairs, *((other, one) for one, other in pairs)])

    stretches: Groups[_Entry] = Groups()
    for one, other in pairs:
        stretches.join(one, other)

    # Without a choice the fullest file leads, so that agreed speech comes from one file.
    ranking = sorted(versions, key=lambda path: (path != preferred, -len(versions[path]), path))
    rank = {path: position for position, path in enumerate(ranking)}

    kept: set[_Entry] = set()
    conflicts = []
    for stretch in grouped((stretches.leader(entry), entry) for entry in entries).values():
        if preferred not in versions and _differs(stretch):
            conflicts.append(_conflict(stretch))
            continue

        for entry in sorted(stretch, key=lambda entry: rank[entry.path]):
            if kept.isdisjoint(rivals.get(entry, ())):
                kept.add(entry)

    numbers = _numbers(list(kept))
    return Reconciled({path: numbers.get(path, ()) for path in sorted(versions)}, tuple(conflicts))


def marked_words(texts: Sequence[str]) -> list[list[tuple[str, bool]]]:
    """Each text as pieces that add up to it, marked where some other text lacks the words."""
    pieces = [re.split(r"(\S+)", text) for text in texts]
    words = [[nfc(word) for word in own[1::2]] for own in pieces]

    result = []
    for own_pieces, own_words in zip(pieces, words, strict=True):
        common = set(range(len(own_words)))
        for other in words:
            blocks = SequenceMatcher(None, own_words, other, autojunk=False).get_matching_blocks()
            common &= {at for start, _, size in blocks for at in range(start, start + size)}
        result.append(_runs(own_pieces, set(range(len(own_words))) - common))
    return result


def _runs(pieces: list[str], changed: set[int]) -> list[tuple[str, bool]]:
    """Join pieces, which alternate space and word. A space between changed words is marked too."""
    runs: list[tuple[str, bool]] = []
    for position, piece in enumerate(pieces):
        is_marked = {(position - 1) // 2, position // 2} <= changed
        if runs and runs[-1][1] == is_marked:
            runs[-1] = (runs[-1][0] + piece, is_marked)
        elif piece:
            runs.append((piece, is_marked))
    return runs


def _same_speech(entries: list[_Entry]) -> list[_Pair]:
    """Pairs of lines, from two files, that write down at least some of the same speech."""
    overlapping = list(_overlapping(entries))
    twins = [(a, b) for a, b in overlapping if a.words == b.words and _mostly_overlap(a, b)]
    has_twin = _answered(twins)

    # Where one line has its twin already, a lesser overlap is a boundary that was moved.
    touching = [
        (a, b)
        for a, b in overlapping
        if _mostly_overlap(a, b)
        or (
            (a.span.overlap(b.span) > MAX_DRIFT_MS or a.words == b.words)
            and _is_open(a, b, has_twin)
        )
    ]
    pairs = twins + [(a, b) for a, b in touching if a.speaker == b.speaker]

    # Under two labels, it is either two people at once or one person relabelled.
    answered = _answered(pairs)
    unlike = [(a, b) for a, b in touching if _is_open(a, b, answered)]
    renamed = _renamed_voices(entries, twins + unlike)
    agreeing = {(a.path, b.path) for a, b in twins}
    for a, b in unlike:
        is_edit = _coincide(a, b) and ((a.path, b.path) in agreeing or _read_alike(a, b))
        if is_edit or (a.voice, b.voice) in renamed:
            pairs.append((a, b))
    return pairs


def _overlapping(entries: list[_Entry]) -> Iterator[_Pair]:
    """Each pair is in order of its paths. `entries` are in order of time."""
    running: list[_Entry] = []
    for entry in entries:
        running = [e for e in running if e.span.end > entry.span.start or e.span == entry.span]
        for earlier in running:
            if earlier.path != entry.path:
                yield (earlier, entry) if earlier.path < entry.path else (entry, earlier)
        running.append(entry)


def _renamed_voices(
    entries: list[_Entry], pairs: list[_Pair]
) -> set[tuple[tuple[str, str], tuple[str, str]]]:
    """Speakers of two files who nearly always talk at the same times, and so are one person."""
    line_counts = Counter(entry.voice for entry in entries)

    renamed = set()
    for voices, shared in grouped(((a.voice, b.voice), (a, b)) for a, b in pairs).items():
        sides = [{a for a, _ in shared}, {b for _, b in shared}]
        together_ms = sum(a.span.overlap(b.span) for a, b in shared)
        longer_ms = max(sum(entry.span.length for entry in side) for side in sides)
        is_usual = any(2 * len(s) > line_counts[v] for s, v in zip(sides, voices, strict=True))
        if is_usual and together_ms >= MIN_COINCIDENCE * longer_ms:
            renamed.add(voices)
    return renamed


def _answered(pairs: list[_Pair]) -> set[tuple[_Entry, str]]:
    """Each line, with the files in which it has a counterpart."""
    return {(a, b.path) for a, b in pairs} | {(b, a.path) for a, b in pairs}


def _is_open(a: _Entry, b: _Entry, answered: set[tuple[_Entry, str]]) -> bool:
    return (a, b.path) not in answered and (b, a.path) not in answered


def _mostly_overlap(a: _Entry, b: _Entry) -> bool:
    return 2 * a.span.overlap(b.span) >= min(a.span.length, b.span.length)


def _coincide(a: _Entry, b: _Entry) -> bool:
    return a.span.overlap(b.span) >= MIN_COINCIDENCE * max(a.span.length, b.span.length)


def _read_alike(a: _Entry, b: _Entry) -> bool:
    one, other = (fold(" ".join(entry.words))[:COMPARED_CHARACTERS] for entry in (a, b))
    return SequenceMatcher(None, one, other, autojunk=False).ratio() >= MIN_LIKENESS


def _differs(stretch: list[_Entry]) -> bool:
    by_path = grouped((entry.path, entry.words) for entry in stretch)
    return len({tuple(chain(*lines)) for lines in by_path.values()}) > 1


def _conflict(stretch: list[_Entry]) -> Conflict:
    span = Span(stretch[0].span.start, max(entry.span.end for entry in stretch))
    return Conflict(span, _numbers(stretch))


def _numbers(entries: list[_Entry]) -> dict[str, tuple[int, ...]]:
    by_path = grouped(sorted((entry.path, entry.number) for entry in entries))
    return {path: tuple(numbers) for path, numbers in by_path.items()}
