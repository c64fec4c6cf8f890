"""Cut the clips of each bucket of blocks, and store them as a shard."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter
from typing import Any

from corpus import home
from corpus.jobs.kinds import Commit
from corpus.models import Block, Job, Recording, Shard
from corpus.pipeline.audio.clips import encode_clip
from corpus.pipeline.digests import checksum
from corpus.pipeline.errors import writing
from corpus.pipeline.release.clips import Clip, Context
from corpus.pipeline.release.parquet import write_shard
from corpus.pipeline.settings import Settings
from corpus.pipeline.spans import Span
from corpus.pipeline.terms import CollectionTerms
from corpus.releasing.earlier_clips import earlier_audio, sound_of
from corpus.releasing.shards import WITH_CONTEXT, context_of, shard_inputs
from corpus.releasing.sieve import Sieve
from corpus.rights.terms import terms_by_collection
from corpus.segments.derive import RELEASED_FIELDS, blocks_of
from corpus.sources import Fault, audio_of, noting


@dataclass
class _Part:
    """A block as it stands now, which a decision may have changed since it was planned."""

    recording: Recording
    context: Context
    block: Block
    segments: list[Any]


def cut(job: Job) -> Commit:
    faults: list[Fault] = []
    sieve, terms = Sieve.of(job.build), terms_by_collection(job.build.archive.pk)
    made = [_make_shard(job, list(_parts(bucket, sieve, terms)), faults) for bucket in job.items]

    def commit() -> None:
        shards = [shard for shard in made if shard]
        Shard.objects.bulk_create(
            shards,
            update_conflicts=True,
            unique_fields=["inputs"],
            update_fields=["sha256", "size", "mtime_ns", "sounds"],
        )
        job.build.shards.add(*shards)
        Fault.save_all(faults)

    return commit


def _make_shard(job: Job, parts: list[_Part], faults: list[Fault]) -> Shard | None:
    if not parts:
        return None

    draft = home.subfolder("shards") / f"job-{job.pk}-{job.tries}.partial"
    settings, earlier_faults = job.build.settings, len(faults)
    sounds = {part.recording.key: sound_of(part.recording, settings) for part in parts}
    try:
        with writing(draft):
            write_shard(draft, _clips(parts, sounds, settings, faults), settings)
            if len(faults) > earlier_faults:
                return None

            shard = Shard(
                inputs=shard_inputs([(part.context, part.block) for part in parts], job.build),
                sha256=checksum(draft),
                size=draft.stat().st_size,
                mtime_ns=draft.stat().st_mtime_ns,
                subset=parts[0].context.subset,
                language=parts[0].context.language,
                split=parts[0].context.split,
                clips=sum(len(part.segments) for part in parts),
                ms=sum(part.block.ms for part in parts),
                recording_keys=sorted(sounds),
                sounds=sounds,
            )
            draft.replace(shard.file)
            return shard
    finally:
        draft.unlink(missing_ok=True)


def _parts(
    bucket: list[list[Any]], sieve: Sieve, terms: Mapping[int, CollectionTerms]
) -> Iterator[_Part]:
    ids = {recording_id for recording_id, *_ in bucket}
    recordings = Recording.objects.select_related(*WITH_CONTEXT, "file__archive").in_bulk(ids)
    columns = (*RELEASED_FIELDS, "words__text", "words__translation")

    for index, blocks in groupby(bucket, key=itemgetter(2)):
        within = (index * Block.LENGTH_MS, (index + 1) * Block.LENGTH_MS - 1)
        contexts = [(pk, context_of(recordings[pk], subset, terms)) for pk, subset, _ in blocks]
        places = [(pk, context.subset, context.split) for pk, context in contexts]

        kept = sieve.rows(places, columns, start_ms__range=within)
        for (pk, context), rows in zip(contexts, kept, strict=True):
            released = (row[: len(RELEASED_FIELDS)] for row in rows)
            for block in blocks_of(pk, context.subset, released):
                yield _Part(recordings[pk], context, block, rows)


def _clips(
    parts: Sequence[_Part], sounds: dict[str, str], settings: Settings, faults: list[Fault]
) -> Iterator[Clip]:
    silent = [
        (part.recording, row, _silent_clip(part.context, row))
        for part in parts
        for row in part.segments
    ]
    earlier = earlier_audio(sounds, (clip.id for *_, clip in silent))

    for recording, own in groupby(silent, key=itemgetter(0)):
        with noting(recording.file, faults), ExitStack() as opened:
            source = None
            for _, row, clip in own:
                flac = earlier.get(clip.id) if earlier else None
                if not flac:
                    source = source or opened.enter_context(audio_of(recording.file))
                    flac = encode_clip(source, clip.span, row.channel, settings.audio)
                yield replace(clip, flac=flac)


def _silent_clip(context: Context, row: Any) -> Clip:
    return Clip(
        context=context,
        span=Span(row.start_ms, row.end_ms),
        flac=b"",
        digest=row.digest,
        text=row.words__text or "",
        translation=row.words__translation or "",
        speaker=row.speaker__public_name,
        speaker_linked=row.speaker__is_linked,
        writing_system=row.tier__writing_system or "",
        overlap=row.overlaps,
        checked=row.checked,
        from_draft=row.from_draft,
    )
