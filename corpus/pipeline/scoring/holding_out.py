"""Finding dev and test clips for a language whose release has it as train-only."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence

from corpus.pipeline.settings import SplitSettings
from corpus.pipeline.splits import DEV, TEST, TRAIN, assign

_SHARES = SplitSettings(min_dev_minutes=0)
_MOST_SHARING = 20  # a line that is in more sessions than this, at one length, is a fixed prompt


def joined(sessions: Iterable[str], pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """For each session, the first name among those that the pairs link it to."""
    groups = {session: {session} for session in sessions}
    for one, other in pairs:
        if groups[one] is not groups[other]:
            both = groups[one] | groups[other]
            groups |= dict.fromkeys(both, both)
    return {session: min(group) for session, group in groups.items()}


def alike(lines: Mapping[str, set[Hashable]]) -> list[tuple[str, str]]:
    """Pairs of sessions of which one has most of the other's lines, as a copy of a file does."""
    holders = defaultdict(list)
    for session, own in sorted(lines.items()):
        for line in own:
            holders[line].append(session)

    shared = Counter(
        (one, other)
        for sessions in holders.values()
        if len(sessions) <= _MOST_SHARING
        for n, one in enumerate(sessions)
        for other in sessions[n + 1 :]
    )
    return [pair for pair, count in shared.items() if 2 * count > min(len(lines[s]) for s in pair)]


def hold_out(lengths: Mapping[str, int], stored: Mapping[str, str]) -> dict[str, str]:
    """A split for every session, by its milliseconds. Given two, it fills both train and test."""
    stored = {session: split for session, split in stored.items() if session in lengths}
    splits = stored | assign(lengths, stored, _SHARES)
    if TRAIN not in splits.values():
        splits[max(sorted(lengths), key=lengths.__getitem__)] = TRAIN

    if TEST not in splits.values() and len(lengths) > 1:
        trained = [session for session in sorted(lengths) if splits[session] == TRAIN]
        spare = lengths.keys() - {max(trained, key=lengths.__getitem__)}
        wanted = sum(lengths.values()) * _SHARES.test_share
        splits[min(sorted(spare), key=lambda session: abs(lengths[session] - wanted))] = TEST
    return splits


def ending(count: int, lacking: Sequence[str]) -> list[str]:
    """Splits for one session's clips, in order of time: its last ones fill those `lacking`."""
    each = max(1, round(count * _SHARES.test_share))
    held = [split for split in (DEV, TEST) if split in lacking for _ in range(each)]
    held = held[max(0, len(held) - count + 1) :]
    return [TRAIN] * (count - len(held)) + held
