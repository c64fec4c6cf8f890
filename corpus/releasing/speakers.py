"""Who is heard in more than one split."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db.models import Count, F, Sum

from corpus.models import Archive, Shard
from corpus.pipeline.release.manifest import Overlap
from corpus.pipeline.speaker_splits import one_split_each
from corpus.pipeline.splits import HELD_OUT, TRAIN
from corpus.releasing.sieve import Sieve, side_of
from corpus.rows import by_ids


class Speech(NamedTuple):
    language: str
    split: str
    speaker_id: int
    ms: int


def speech_in(
    archive: Archive, sieve: Sieve, recording_ids: Sequence[int]
) -> Iterable[tuple[int, str, int, int, int]]:
    """A recording's id, a subset and a speaker's id, with the milliseconds and clips kept."""
    for recordings in by_ids(archive.recordings.all(), recording_ids):
        segments = sieve.segments().filter(recording__in=recordings)
        yield from (
            segments.values_list("recording", "subset", "speaker")
            .annotate(Count("pk"), ms=Sum(F("end_ms") - F("start_ms")))
            .values_list("recording", "subset", "speaker", "ms", "pk__count")
        )


def keep_apart(archive: Archive, speech: Sequence[Speech]) -> dict[str, str]:
    """The one split of each speaker who is in several, by their id."""
    people = {one.speaker_id: str(one.speaker_id) for one in speech} | _people(archive)
    lengths: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for one in speech:
        lengths[one.language][people[one.speaker_id]][side_of(one.split)] += one.ms

    chosen = one_split_each(lengths)
    return {
        str(one.speaker_id): chosen[people[one.speaker_id]]
        for one in speech
        if chosen[people[one.speaker_id]] != side_of(one.split)
    }


def speaker_overlap(archive: Archive, sieve: Sieve, shards: Sequence[Shard]) -> tuple[Overlap, ...]:
    if not any(shard.split in HELD_OUT for shard in shards):
        return ()

    ids = dict(archive.recordings.values_list("key", "pk"))
    places = {(ids[key], shard.subset): shard for shard in shards for key in shard.recording_keys}
    people = _people(archive)

    heard: dict[tuple[str, str], set[str | int]] = defaultdict(set)
    for pk, subset, speaker_id, *_ in speech_in(archive, sieve, sorted({pk for pk, _ in places})):
        shard = places.get((pk, subset))
        if shard and sieve.keeps(speaker_id, shard.split):
            place = (shard.language, "held out") if shard.split in HELD_OUT else ("", TRAIN)
            heard[place].add(people.get(speaker_id, speaker_id))

    trained = heard.pop(("", TRAIN), set())
    return tuple(
        Overlap(language, len(own), len(own & trained), sum(isinstance(one, int) for one in own))
        for (language, _), own in sorted(heard.items())
    )


def _people(archive: Archive) -> dict[int, str]:
    """The speakers who are known beyond one session. Namesakes are taken for one person."""
    collections = set(archive.collections.values_list("name", flat=True))
    people = {}
    for pk, identity in archive.speakers.values_list("pk", "identity"):
        scope, _, name = identity.rpartition("\n")
        if scope in collections:
            people[pk] = name
    return people
