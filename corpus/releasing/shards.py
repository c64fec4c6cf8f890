"""What a shard depends on, so that one is cut again only when that changes."""

from collections.abc import Mapping, Sequence

from corpus import algorithms
from corpus.models import Block, Build, Recording, Shard
from corpus.pipeline.digests import checksum, digest
from corpus.pipeline.release.clips import Context
from corpus.pipeline.splits import MULTI
from corpus.pipeline.terms import CollectionTerms

WITH_CONTEXT = ("file", "language", "session__collection")


def context_of(recording: Recording, subset: str, terms: Mapping[int, CollectionTerms]) -> Context:
    session, language = recording.session, recording.language
    given = terms[session.collection_id]
    no_code = "mul" if recording.language_count else "und"  # ISO 639-3: multiple, undetermined
    return Context(
        recording=recording.key,
        audio_digest=recording.file.digest,
        subset=subset,
        language=language.code if language else no_code,
        language_name=recording.language_name,
        split=session.split if language else MULTI,
        domain=recording.domain,
        collection=session.collection.public_name,
        session=session.public_name,
        source=recording.public_source,
        licence=given.licence_of(recording.licence),
        access=given.access_of(recording.access),
        permanent_id=recording.permanent_id or given.permanent_id,
        steward=recording.steward or given.steward,
        text_rules=given.text_rules,
    )


def shard_inputs(blocks: Sequence[tuple[Context, Block]], build: Build) -> str:
    contents = [(context, block.digest) for context, block in blocks]
    return digest(algorithms.SHARDS, build.settings.audio, build.settings.segments, contents)


def is_intact(shard: Shard) -> bool:
    if not shard.file.exists():
        return False
    status = shard.file.stat()
    is_untouched = (status.st_size, status.st_mtime_ns) == (shard.size, shard.mtime_ns)
    return is_untouched or checksum(shard.file) == shard.sha256
