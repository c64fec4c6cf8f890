"""Split the releasable sessions, and send the shards that do not exist yet to be cut."""

from collections import Counter, defaultdict
from collections.abc import Collection

from corpus.gates import releasable
from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import Block, Job, Recording, Session, Shard
from corpus.pipeline import splits
from corpus.pipeline.release.buckets import Piece, into_buckets
from corpus.pipeline.settings import SplitSettings
from corpus.rows import by_ids
from corpus.shards import WITH_CONTEXT, context_of, is_intact, shard_inputs

_BATCH_MS = 10 * 60_000


def plan(job: Job) -> Commit:
    build = job.build
    allowed = releasable(build.archive.recordings.filter(file__fault=""))
    recordings = allowed.select_related(*WITH_CONTEXT).defer("fields", "file__facts").in_bulk()
    blocks = [
        block
        for block in Block.objects.filter(recording__archive=build.archive)
        if block.recording_id in recordings
    ]
    for block in blocks:
        block.recording = recordings[block.recording_id]

    new_splits = _split_sessions(blocks, build.settings.splits)
    contexts = {}
    groups = defaultdict(list)
    for block in blocks:
        recording = block.recording
        recording.session.split = new_splits.get(recording.session.key, recording.session.split)
        context = contexts[recording.pk] = context_of(recording)
        piece = Piece(recording.session.key, (recording.key, block.index), block.ms, block)
        groups[context.language, context.split].append(piece)

    wanted = {
        shard_inputs([(contexts[block.recording_id], block) for block in bucket], build): bucket
        for pieces in groups.values()
        for bucket in into_buckets(pieces)
    }
    stored = Shard.objects.in_bulk(wanted, field_name="inputs")
    ready = {inputs: shard for inputs, shard in stored.items() if is_intact(shard)}

    # The longest first, so that the workers finish together.
    missing = [
        ([[block.recording_id, block.index] for block in bucket], sum(block.ms for block in bucket))
        for inputs, bucket in wanted.items()
        if inputs not in ready
    ]
    missing.sort(key=lambda bucket: -bucket[1])

    def commit() -> None:
        sessions = {block.recording.session.key: block.recording.session_id for block in blocks}
        for split in set(new_splits.values()):
            ids = [sessions[key] for key in new_splits if new_splits[key] == split]
            for rows in by_ids(Session.objects.all(), ids):
                rows.update(split=split)

        build.shards.set(ready.values())
        queue.enqueue(build, "cut", queue.batched(missing, _BATCH_MS))

    return commit


def _split_sessions(blocks: Collection[Block], settings: SplitSettings) -> dict[str, str]:
    """Splits for the sessions that have none. One that spans languages is split only once."""
    lengths: dict[str, Counter[str]] = defaultdict(Counter)
    stored = {}
    for block in blocks:
        recording: Recording = block.recording
        if recording.language:
            lengths[recording.language.code][recording.session.key] += block.ms
            if recording.session.split:
                stored[recording.session.key] = recording.session.split

    new: dict[str, str] = {}
    for language in sorted(lengths):
        assigned = splits.assign(lengths[language], stored, settings)
        new |= assigned
        stored |= assigned
    return new
