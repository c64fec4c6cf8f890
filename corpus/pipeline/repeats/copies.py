"""One transcript in two recordings. Nobody says the same lines at the same times twice."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from corpus.pipeline.repeats.lines import Found, Written, places_of
from corpus.pipeline.repeats.pasting import Keyed

# Among the copied lines. A word list that was cut into equal slots has only one or two.
_FEWEST_LENGTHS = 5


def copied_in(recordings: Iterable[Sequence[Keyed]]) -> Found:
    """Times count from the line before, so a copy with another time origin is found too."""
    steps = defaultdict(list)
    for lines in recordings:
        for (one, key), (following, next_key) in pairwise(lines):
            start = one.span.start
            times = (one.span.length, following.span.start - start, following.span.end - start)
            steps[key, next_key, times].append((one, following))

    copied: dict[int, dict[Written, list[list[int]]]] = defaultdict(dict)
    for pairs in steps.values():
        if len(pairs) > 1:
            for lines_there in zip(*pairs, strict=True):
                firsts = list({line.recording: line for line in lines_there}.values())
                for line in lines_there if len(firsts) > 1 else ():
                    others = (one for one in firsts if one.recording != line.recording)
                    copied[line.recording][line] = places_of(others, line)

    return {
        (line.id, "copied_transcript"): {"lines": len(own), "places": places}
        for own in copied.values()
        if len({line.span.length for line in own}) >= _FEWEST_LENGTHS
        for line, places in own.items()
    }
