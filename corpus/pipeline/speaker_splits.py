"""Keeping each speaker to one split. Sessions never move, so some of their clips are left out."""

from collections import Counter
from collections.abc import Mapping

from corpus.pipeline.splits import DEV, TEST, TRAIN

Lengths = Mapping[str, Counter[str]]  # milliseconds, by speaker and split


def one_split_each(by_language: Mapping[str, Lengths]) -> dict[str, str]:
    """Test and dev get speakers until they keep half of their time, if train can spare them."""
    chosen: dict[str, str] = {}
    for _, lengths in sorted(by_language.items()):
        for speaker, own in lengths.items():
            if len(own) == 1:
                chosen.setdefault(speaker, *own)

        # Each gets one speaker before either gets more.
        for share in (0, 1 / 2):
            for split in (TEST, DEV):
                _fill(split, share, lengths, chosen)
        for speaker, own in lengths.items():
            chosen.setdefault(speaker, TRAIN if own[TRAIN] else TEST)
    return chosen


def _fill(split: str, share: float, lengths: Lengths, chosen: dict[str, str]) -> None:
    total = sum(lengths.values(), Counter[str]())
    kept = sum(own[split] for one, own in lengths.items() if chosen.get(one) == split)
    trained = sum(own[TRAIN] for one, own in lengths.items() if chosen.get(one, TRAIN) == TRAIN)

    free = [one for one, own in lengths.items() if own[split] and one not in chosen]
    for speaker in sorted(free, key=lambda one: (lengths[one][TRAIN] / lengths[one][split], one)):
        own = lengths[speaker]
        least_trained = total[TRAIN] / 2 if kept else 1  # a first speaker is worth more
        if kept <= share * total[split] and (
            not own[TRAIN] or trained - own[TRAIN] >= least_trained
        ):
            chosen[speaker] = split
            kept, trained = kept + own[split], trained - own[TRAIN]
