"""Dividing one language's sessions between train, dev and test."""

from collections import Counter
from collections.abc import Iterable, Mapping

from corpus.pipeline.digests import digest
from corpus.pipeline.settings import SplitSettings

TRAIN, DEV, TEST, MULTI = "train", "dev", "test", "multi"
SPLITS = (TRAIN, DEV, TEST, MULTI)
HELD_OUT = (DEV, TEST)
CLASH = "clash"  # of a session that fits no split, and so is left out

_LEAST_TRAIN_SHARE = 1 / 2  # long sessions are not held out at any price


def merged(splits: Iterable[str]) -> str:
    """Of one event whose parts had these. Nothing moves between training and testing."""
    had = set(splits) - {""}
    if CLASH in had or (TRAIN in had and len(had) > 1):
        return CLASH
    return max(had, default="")


def assign(
    lengths: Mapping[str, int], stored: Mapping[str, str], settings: SplitSettings
) -> dict[str, str]:
    """A split for each session that has none stored. `lengths` are milliseconds by session key."""
    new = sorted((key for key in lengths if key not in stored), key=digest)
    total = sum(lengths.values())
    least_dev = settings.min_dev_minutes * 60_000
    train_only = dict.fromkeys(new, TRAIN)
    if total * settings.dev_share < least_dev:
        return train_only

    held = Counter[str]()
    for key in lengths.keys() & stored.keys():
        held[stored[key]] += lengths[key]

    targets = {
        TRAIN: total * (1 - settings.dev_share - settings.test_share),
        DEV: total * settings.dev_share,
        TEST: total * settings.test_share,
    }
    chosen = {}
    for key in new:
        chosen[key] = max(targets, key=lambda split: targets[split] - held[split])
        held[chosen[key]] += lengths[key]

    def top_up(split: str, least: float, source: str) -> None:
        """A few long sessions can step over a small share, so hand it the shortest ones."""
        for key in sorted((key for key in new if chosen[key] == source), key=lengths.__getitem__):
            starves_train = held[TRAIN] - lengths[key] < total * _LEAST_TRAIN_SHARE
            if held[split] >= least or not targets[split] or (source == TRAIN and starves_train):
                return
            chosen[key] = split
            held[source] -= lengths[key]
            held[split] += lengths[key]

    top_up(DEV, max(least_dev, 1), TRAIN)
    top_up(DEV, max(least_dev, 1), TEST)
    top_up(TEST, 1, TRAIN)
    # A language that is growing will fill its test set next.
    has_test = held[TEST] or not targets[TEST] or len(new) < len(lengths)
    return chosen if held[DEV] >= least_dev and has_test else train_only
