"""Giving sessions their splits, such that none moves and no audio is on both sides."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from corpus.gates import subset_bar
from corpus.models import Archive, Recording, Rendition, Session, Side
from corpus.pipeline.settings import SplitSettings
from corpus.pipeline.splits import DEV, TEST, TRAIN, assign, merged
from corpus.pipeline.subsets import LABELLED, UNLABELLED
from corpus.releasing.copies import copies_across
from corpus.rows import by_ids, insert
from corpus.segments.derive import refresh_drafted
from corpus.tallies.keeping import retally

if TYPE_CHECKING:
    from corpus.releasing.choosing import Part


def remember_sides(archive: Archive) -> None:
    """Call it before the catalogue can move recordings between sessions."""
    new = archive.recordings.filter(side=None, session__split__in=[TRAIN, DEV, TEST])
    insert(Side, ("recording", "split"), list(new.values_list("pk", "session__split")))


def forget_splits(archive: Archive) -> None:
    Side.objects.filter(recording__archive=archive).delete()
    archive.sessions.update(split="")
    retally(archive.recordings.all())
    refresh_drafted(archive)


def standing_splits(archive: Archive, with_copies: bool) -> dict[str, str]:
    """By split key. A file that another archive in this home has split brings that split along."""
    claims = defaultdict(set)
    for key, split in archive.sessions.exclude(split="").values_list("split_key", "split"):
        claims[key].add(split)

    others = Rendition.objects.exclude(recording__archive=archive).filter(
        recording__session__split__in=[TRAIN, DEV, TEST]
    )
    elsewhere = defaultdict(set)
    for *names, split in others.values_list(
        "digest", "recording__key", "recording__session__split"
    ):
        for name in names:
            elsewhere[name].add(split)

    if elsewhere and with_copies:
        new = Rendition.objects.filter(recording__archive=archive, recording__side=None)
        columns = ("digest", "recording__key", "recording__session__split_key")
        for content, recording_key, key in new.values_list(*columns):
            claims[key] |= elsewhere[content] | elsewhere[recording_key]
    return {key: merged(own) for key, own in claims.items() if own}


def with_new_sessions(
    standing: Mapping[str, str], parts: Sequence["Part"], settings: SplitSettings
) -> dict[str, str]:
    """A session that spans languages is split only once."""
    lengths: dict[str, Counter[str]] = defaultdict(Counter)
    for recording, subset, ms, *_ in parts:
        if subset == LABELLED and recording.language__code:
            lengths[recording.language__code][recording.session__split_key] += ms

    splits = dict(standing)
    for language in sorted(lengths):
        splits |= assign(lengths[language], splits, settings)

    # A session whose untranscribed audio has gone out for training can never be tested on.
    for recording, subset, *_ in parts:
        if subset == UNLABELLED and not subset_bar(subset, "", "", recording.quality):
            splits.setdefault(recording.session__split_key, TRAIN)
    return splits


def with_copies_together(
    standing: Mapping[str, str], splits: Mapping[str, str], recordings: Sequence[Any], listen: bool
) -> dict[str, str]:
    """Sessions that share a sound share the split that any of them has had, or else train."""
    splits = dict(splits)
    groups: dict[str, set[str]] = {}
    while pairs := copies_across(recordings, splits, listen):
        for first, second in pairs:
            group = groups.get(first, {first}) | groups.get(second, {second})
            groups |= dict.fromkeys(group, group)
            splits |= dict.fromkeys(group, merged(standing.get(key, "") for key in group) or TRAIN)
    return splits


def store_splits(archive: Archive, splits: Mapping[str, str]) -> None:
    changed = defaultdict(list)
    for pk, key, split in archive.sessions.values_list("pk", "split_key", "split"):
        if splits.get(key, split) != split:
            changed[splits[key]].append(pk)

    for split, ids in changed.items():
        for sessions in by_ids(Session.objects.all(), ids):
            sessions.update(split=split)
            retally(Recording.objects.filter(session__in=sessions))
    refresh_drafted(archive)
