"""A release's tallies, counted from the clips that its shards really hold."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from corpus.models import Archive, Release, Segment, Shard, ShardPart, Tally
from corpus.pipeline import histograms
from corpus.pipeline.reasons import Reason
from corpus.rows import by_ids

_PLACE = ("collection_id", "language", "domain", "split", "subset")


def count_shards(archive: Archive, shards: Sequence[Shard]) -> None:
    """Read those that are new, or whose recordings have been measured since. It may take long."""
    measured = dict(archive.recordings.values_list("key", "measured"))
    counted = {
        row
        for some in by_ids(Shard.objects.all(), [shard.pk for shard in shards])
        for row in some.values_list("pk", "parts__recording_key", "parts__measured")
    }
    for shard in shards:
        if not all(
            (shard.pk, key, measured.get(key, "")) in counted for key in shard.recording_keys
        ):
            parts = list(_parts(archive, shard, measured))
            with transaction.atomic():
                shard.parts.all().delete()
                ShardPart.objects.bulk_create(parts)


@transaction.atomic
def tally_release(release: Release) -> None:
    """Once its shards are counted. The time that it leaves out is taken as it stands now."""
    live = Tally.objects.filter(release=None, collection__archive=release.archive_id)
    live = live.none() if release.is_private else live  # it holds some of what they leave out
    _store(release, live.exclude(outcome=Reason.GONE), Reason.NOT_IN_RELEASE)


@transaction.atomic
def retally_release(release: Release) -> None:
    """Whatever it was tallied with and no longer holds has been removed."""
    _store(release, release.tallies.all(), Reason.REMOVED)


def follow_moves(collection_ids: Collection[int]) -> None:
    """Recordings have left these. Who may see a released clip goes by where it is now."""
    ready = Tally.objects.filter(outcome=Reason.READY, release__isnull=False)
    holding = ready.filter(collection__in=collection_ids).values("release")
    for release in Release.objects.filter(pk__in=holding).defer("manifest"):
        before = {
            row[:-1]: row[-1] for row in ready.filter(release=release).values_list(*_PLACE, "ms")
        }
        ready.filter(release=release).delete()

        tallies = _released(release)
        for place, tally in tallies.items():
            tally.release, tally.ms = release, min(tally.ms, before.get(place, tally.ms))
        Tally.objects.bulk_create(tallies.values())


def clips_of(archive: Archive, shard: Shard, also: Collection[str] = ()) -> list[dict[str, Any]]:
    """Its rows without their audio, each with its recording's key, its times and its measures."""
    import pyarrow.parquet as pq

    with pq.ParquetFile(shard.file) as file:
        rows: list[dict[str, Any]] = file.read(["id", "domain", "text", *also], False).to_pylist()

    segments = Segment.objects.filter(
        recording__in=archive.recordings.filter(key__in=shard.recording_keys)
    )
    columns = ("recording__key", "start_ms", "end_ms", "snr", "c50", "channel")
    figures = {row[:3]: row[3:] for row in segments.values_list(*columns)}

    for row in rows:
        key, start, end, _ = row["id"].split("_")
        start, end = int(start), int(end)
        row["snr"], row["c50"], row["channel"] = figures.get((key, start, end), (None,) * 3)
        row |= {"recording_key": key, "start_ms": start, "end_ms": end}
        row["duration"] = (end - start) / 1000
        row["rate"] = histograms.speaking_rate(row["text"], end - start)
    return rows


def _parts(archive: Archive, shard: Shard, measured: dict[str, str]) -> Iterator[ShardPart]:
    by_recording = defaultdict(list)
    for clip in clips_of(archive, shard):
        by_recording[clip["recording_key"]].append(clip)

    for key, clips in by_recording.items():
        counts = histograms.histogram_of(
            [clip[measure.name] for measure in histograms.MEASURES] for clip in clips
        )
        yield ShardPart(
            shard=shard,
            recording_key=key,
            measured=measured.get(key, ""),
            domain=clips[0]["domain"],
            segments=len(clips),
            clip_ms=sum(clip["end_ms"] - clip["start_ms"] for clip in clips),
            histogram=histograms.packed(counts),
            bins=histograms.bins_in_use(counts),
        )


def _ready(place: tuple[Any, ...], parts: list[Any]) -> Tally:
    clip_ms = sum(part.clip_ms for part in parts)
    return Tally(
        **dict(zip(_PLACE, place, strict=True)),
        reason=Reason.READY,
        outcome=Reason.READY,
        ms=clip_ms,
        clip_ms=clip_ms,
        segments=sum(part.segments for part in parts),
        recordings_with=len({part.recording_key for part in parts}),
        histogram=histograms.packed(histograms.summed(part.histogram for part in parts)),
    )


def _store(release: Release, earlier: QuerySet[Tally], missing_as: Reason) -> None:
    released = _released(release)
    left_out = []
    for tally in earlier:
        if tally.outcome == Reason.READY:
            if held := released.get(tuple(getattr(tally, name) for name in _PLACE)):
                held.ms = min(held.ms, tally.ms)
                tally.ms -= held.ms
            tally.outcome = missing_as

        # Only its time is kept, since a release cannot list the segments that it lacks.
        tally.segments, tally.clip_ms, tally.histogram = 0, 0, b""
        left_out += [tally] if tally.ms else []

    release.tallies.all().delete()
    for tally in (*released.values(), *left_out):
        tally.pk, tally.release = None, release
    Tally.objects.bulk_create([*released.values(), *left_out])


def _released(release: Release) -> dict[tuple[Any, ...], Tally]:
    collections = dict(release.archive.recordings.values_list("key", "session__collection"))
    columns = ("recording_key", "shard__language", "domain", "shard__split", "shard__subset")
    parts = ShardPart.objects.filter(shard__releases=release)

    grouped = defaultdict(list)
    for part in parts.values_list(*columns, "segments", "clip_ms", "histogram", named=True):
        grouped[collections[part.recording_key], *part[1 : len(_PLACE)]].append(part)
    return {place: _ready(place, own) for place, own in grouped.items()}
