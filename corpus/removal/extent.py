"""All that Tiercel holds of some recordings, or of stretches of them."""

import posixpath
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from django.db import connection
from django.db.models import Q, QuerySet
from django.utils.module_loading import import_string

from corpus import higher_apps, home
from corpus.models import AnnotationFile, Decision, Recording, Release, Segment, Shard, Tier
from corpus.pipeline.edits import Judged
from corpus.pipeline.reasons import LOST
from corpus.pipeline.release.clips import clip_id
from corpus.pipeline.release.removal_list import opaque_id
from corpus.pipeline.spans import Span, covered, merged
from corpus.removal.ledger import MARGIN_MS, WHOLE, Gone, Tombstone
from corpus.removal.pairings import Pairings
from corpus.removal.receipts import Receipt
from corpus.removal.retimed import MovedLine, moved_lines, retimings_of


@dataclass(frozen=True)
class Extent:
    spans: Mapping[str, Sequence[Span]]  # by recording key, in order and apart
    listed: frozenset[str] = frozenset()  # opaque ids of clips, which may lie outside the spans

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, Iterable[Span]]]) -> "Extent":
        spans: dict[str, list[Span]] = defaultdict(list)
        for key, own in pairs:
            spans[key] += own
        return cls({key: merged(own) for key, own in spans.items()})

    @classmethod
    def named_in(cls, tombstones: Iterable[Tombstone]) -> "Extent":
        named = list(tombstones)
        spans = cls.of((gone.recording, gone.spans) for one in named for gone in one.gone).spans
        return cls(spans, frozenset(clip for one in named for clip in one.clips))

    @cached_property
    def recordings(self) -> list[Recording]:
        """In every archive that has them."""
        ids = [pk for pk, key in Recording.objects.values_list("pk", "key") if key in self.spans]
        related = Recording.objects.select_related("archive", "file", "session__collection")
        return list(related.filter(pk__in=ids).order_by("pk"))

    @cached_property
    def pairings(self) -> Pairings:
        return Pairings()

    @cached_property
    def shards(self) -> dict[Shard, list[str]]:
        """Each stored one that holds any of it, or may, with the ids of those clips."""
        keys = Shard.objects.values_list("pk", "recording_keys")
        likely = [pk for pk, own in keys.iterator() if not self.spans.keys().isdisjoint(own)]

        found = {}
        for shard in Shard.objects.filter(pk__in=likely):
            ids = clip_ids_in(shard.file)
            if (removed := list(filter(self.holds_clip, ids or ()))) or ids is None:
                found[shard] = removed
        return found

    def is_whole(self, recording: Recording) -> bool:
        return WHOLE in self.spans[recording.key]

    def overlaps(self, key: str, span: Span) -> bool:
        own = self.spans.get(key, ())
        place = bisect_right(own, span.start, key=lambda one: one.end)
        return place < len(own) and own[place].start < span.end

    def holds_clip(self, clip: str) -> bool:
        key, start, end, _ = clip.rsplit("_", 3)
        if key not in self.spans:
            return False

        span = Span(int(start), int(end))
        if self.overlaps(key, span) or opaque_id(clip) in self.listed:
            return True
        return any(
            clip == clip_id(key, span, line.speaker, line.digest) and line.was_at(span)
            for line in self.moved.get(key, ())
        )

    def held_line(self, key: str, judged: Judged) -> bool:
        """Whether one of its lines lay there before or after a correction of its file's times."""
        lines = self.moved.get(key, ())
        return any(one.digest == judged.digest and one.was_at(judged.span) for one in lines)

    @cached_property
    def moved(self) -> dict[str, list[MovedLine]]:
        """By key. Earlier releases and edits have the text of these lines at other times."""
        accepted = Decision.objects.filter(kind=Decision.Kind.TIMING, verdict="accept")
        keys = set(accepted.values_list("recording_key", flat=True))

        found: dict[str, list[MovedLine]] = defaultdict(list)
        for recording in self.recordings if not keys.isdisjoint(self.spans) else ():
            if recording.key in keys and not self.is_whole(recording):
                found[recording.key] += moved_lines(recording, self.segments_of(recording))
        return found

    def segments_of(self, recording: Recording) -> QuerySet[Segment]:
        """Whoever speaks in them."""
        segments = recording.segments.all()
        if self.is_whole(recording):
            return segments

        # SQLite takes at most 1,000 conditions, and a speaker may have more turns than that.
        rows = segments.values_list("pk", "start_ms", "end_ms")
        ids = [pk for pk, start, end in rows if self.overlaps(recording.key, Span(start, end))]
        return segments.filter(pk__in=ids)

    def clip_ids(self) -> set[str]:
        """Those that it was released under. Its segments' own cover a shard that has been lost."""
        ids = {clip for clips in self.shards.values() for clip in clips}
        columns = ("start_ms", "end_ms", "speaker__public_name", "digest")
        for recording in self.recordings:
            rows = self.segments_of(recording).filter(fault="").values_list(*columns)
            ids.update(
                clip_id(recording.key, Span(start, end), *rest) for start, end, *rest in rows
            )
        return ids

    def gone(self) -> Iterator[Gone]:
        sessions = {recording.session.key for recording in self.recordings}
        lost = Recording.objects.filter(exclusion__in=LOST).order_by("duration_ms", "key")
        by_length = list(lost.values_list("duration_ms", "key", "session__collection"))

        for recording in self.recordings:
            # Another rendition may start at another time, which matters only to a stretch.
            renditions = recording.renditions.values_list("digest", flat=True)
            sounds = [recording.file.digest, *(renditions if self.is_whole(recording) else ())]
            annotated = self.pairings.transcripts_of(recording)
            yield Gone(
                recording=recording.key,
                spans=tuple(self.spans[recording.key]),
                session=recording.session.key,
                collection=recording.session.collection.name,
                folder=posixpath.dirname(recording.file.path),
                duration_ms=recording.duration_ms,
                heard=recording.file.digest,
                origins=dict.fromkeys(sounds, 0) | {one.digest: one.origin_ms for one in annotated},
                tiers=_own_transcriptions(annotated, sessions, self.pairings),
                siblings=tuple(recording.session.recordings.values_list("key", flat=True)),
                retimings=retimings_of(annotated),
                unheard=_as_long_elsewhere(recording, by_length),
            )

    def receipt(self) -> Receipt:
        from corpus import backups

        distinct = {recording.key: recording for recording in self.recordings}
        lengths = (
            covered(
                Span(max(start, 0), min(end, one.duration_ms)) for start, end in self.spans[key]
            )
            for key, one in distinct.items()
        )
        holding = Release.objects.filter(shards__in=[shard.pk for shard in self.shards])
        rows = holding.values_list("pk", "folders", "archive__out")
        releases = {pk: (folders, out) for pk, folders, out in rows}
        folders = {folder for own, out in releases.values() for folder in own or [out] if folder}
        models: dict[int, list[str]] = {}
        for name in higher_apps.MODEL_FINDERS:
            models |= import_string(name)(self)

        return Receipt(
            models=tuple(sorted(models)),
            model_folders=tuple(sorted({folder for own in models.values() for folder in own})),
            recordings=len(distinct),
            ms=sum(lengths),
            segments=sum(self.segments_of(one).count() for one in distinct.values()),
            released_clips=len({clip for clips in self.shards.values() for clip in clips}),
            releases=tuple(sorted(releases)),
            archive_files=_outside(files_of(self.recordings, self.pairings)),
            release_folders=_outside(map(Path, folders)),
            outside_backups=_outside(backups.elsewhere()),
            has_database_log=connection.vendor == "postgresql",
        )


def clip_ids_in(shard: Path) -> list[str] | None:
    """None if it is missing or damaged."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(shard) as file:
            return list(file.read(["id"], False)["id"].to_pylist())
    except (OSError, pa.ArrowException):
        return None


def _own_transcriptions(
    annotated: Sequence[AnnotationFile], sessions: set[str], pairings: Pairings
) -> dict[str, int]:
    """A list of prompts that other sessions have too says nothing of whose speech it is."""
    starts = {one.pk: one.origin_ms for one in annotated}
    tiers = Tier.objects.filter(annotation_file__in=starts)

    # Only a build gives speakers to the tiers of a file that had no recording.
    is_awaited = Q(annotation_file__in=starts.keys() & pairings.changed.keys())
    used = tiers.filter(Q(speaker__isnull=False) | (is_awaited & Q(outcome=Tier.Outcome.ACCEPT)))
    origins = {digest: starts[pk] for digest, pk in used.values_list("digest", "annotation_file")}

    alike = Tier.objects.filter(digest__in=origins)
    columns = ("digest", "annotation_file", "annotation_file__recording__session__key")
    for digest, pk, session in alike.values_list(*columns):
        if changed := pairings.changed.get(pk):
            session = changed.recording.session.key if changed.recording else None
        if session and session not in sessions:
            origins.pop(digest, None)
    return origins


def _as_long_elsewhere(
    recording: Recording, by_length: Sequence[tuple[int, str, int]]
) -> tuple[str, ...]:
    """The keys of those in other collections. Each is a length, a key and a collection's id."""
    first = bisect_left(by_length, (recording.duration_ms - MARGIN_MS,))
    end = bisect_left(by_length, (recording.duration_ms + MARGIN_MS + 1,))
    own = recording.session.collection_id
    return tuple(key for _, key, collection in by_length[first:end] if collection != own)


def files_of(recordings: Iterable[Recording], pairings: Pairings) -> Iterator[Path]:
    for recording in recordings:
        renditions = recording.renditions.select_related("file__archive")
        files = [one.file for one in renditions]
        files += [one.file for one in pairings.transcripts_of(recording)]
        yield from (file.place for file in files if file.is_present)


def _outside(paths: Iterable[Path]) -> tuple[str, ...]:
    return tuple(sorted({str(path) for path in paths if not path.is_relative_to(home.folder())}))
