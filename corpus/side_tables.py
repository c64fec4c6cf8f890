"""Measurements that stand beside a release's shards, so that they can arrive without recutting."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from corpus import home
from corpus.models import Archive, Recording, Segment, Shard
from corpus.pipeline.digests import digest
from corpus.pipeline.errors import writing
from corpus.pipeline.reasons import Reason
from corpus.pipeline.release.clips import clip_id
from corpus.pipeline.spans import Span
from corpus.segments.derive import RELEASE_ORDER

HEADINGS = ("id", "snr", "c50", "recording_snr", "recording_c50")


def quality_tables(archive: Archive, shards: Sequence[Shard]) -> dict[str, Path]:
    """A CSV file for each language, with a row for each of its clips."""
    by_key = {recording.key: recording for recording in archive.recordings.defer("fields")}
    by_language = defaultdict(list)
    for shard in shards:
        by_language[shard.language].append(shard)

    tables = {}
    for language, own in by_language.items():
        places = sorted({(key, shard.subset) for shard in own for key in shard.recording_keys})
        parts = [(by_key[key], subset) for key, subset in places]
        figures = [(recording.measured, recording.figures) for recording, _ in parts]

        name = digest([shard.inputs for shard in own], figures)
        tables[language] = path = home.subfolder("tables") / f"{name}.csv"
        if not path.exists():
            draft = path.with_suffix(".partial")
            with writing(path):
                with draft.open("w", newline="", encoding="utf-8") as file:
                    writer = csv.writer(file, lineterminator="\n")
                    writer.writerow(HEADINGS)
                    writer.writerows(row for part in parts for row in _rows(*part))
                draft.replace(path)
    return tables


def _rows(recording: Recording, subset: str) -> Iterator[tuple[object, ...]]:
    ready = Segment.objects.filter(recording=recording, subset=subset, reason=Reason.READY)
    columns = ("start_ms", "end_ms", "speaker__public_name", "digest", "snr", "c50")
    for start, end, speaker, content, snr, c50 in ready.order_by(*RELEASE_ORDER).values_list(
        *columns
    ):
        yield (
            clip_id(recording.key, Span(start, end), speaker, content),
            snr,
            c50,
            *recording.figures,
        )
