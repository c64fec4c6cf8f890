"""Split the releasable sessions, and send the shards that do not exist yet to be cut."""

from collections import Counter, defaultdict
from collections.abc import Collection

from django.db.models import Sum

from corpus.gates import releasable, subset_bar
from corpus.jobs import queue
from corpus.jobs.kinds import RELEASING, Commit
from corpus.models import Block, Build, Job, Recording, Session, Shard
from corpus.pipeline import splits
from corpus.pipeline.release.buckets import Piece, into_buckets
from corpus.pipeline.settings import SplitSettings
from corpus.pipeline.subsets import LABELLED, UNLABELLED
from corpus.rows import by_ids
from corpus.shards import WITH_CONTEXT, context_of, is_intact, shard_inputs
from corpus.tallies.keeping import retally

_BATCH_MS = 10 * 60_000
_EARLY_FROM_MS = 2 * 3_600_000  # a smaller archive is all done in a minute or two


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

    only = LABELLED if build.is_early else build.archive.only
    labelled, new_splits = _split_labelled(blocks, only, build.settings.splits)
    unlabelled = [
        one for one in blocks if one.subset == UNLABELLED and _passes(one, only, new_splits)
    ]

    # A session whose untranscribed audio has gone out for training can never be tested on.
    for block in unlabelled:
        if not block.recording.session.split:
            new_splits.setdefault(block.recording.session.split_key, splits.TRAIN)

    groups = defaultdict(list)
    for block in labelled + unlabelled:
        recording = block.recording
        recording.session.split = new_splits.get(
            recording.session.split_key, recording.session.split
        )
        context = context_of(recording, block.subset)
        place = (recording.key, block.index)
        piece = Piece(recording.session.key, place, block.ms, (context, block))
        groups[block.subset, context.language, context.split].append(piece)

    wanted = {
        shard_inputs(bucket, build): [block for _, block in bucket]
        for pieces in groups.values()
        for bucket in into_buckets(pieces)
    }
    stored = Shard.objects.in_bulk(wanted, field_name="inputs")
    ready = {inputs: shard for inputs, shard in stored.items() if is_intact(shard)}

    # The longest first, so that the workers finish together.
    missing = [
        (
            [[block.recording_id, block.subset, block.index] for block in bucket],
            sum(block.ms for block in bucket),
        )
        for inputs, bucket in wanted.items()
        if inputs not in ready
    ]
    missing.sort(key=lambda bucket: -bucket[1])

    def commit() -> None:
        sessions = list(build.archive.sessions.filter(split="").values_list("pk", "split_key"))
        for split in set(new_splits.values()):
            ids = [pk for pk, key in sessions if new_splits.get(key) == split]
            for rows in by_ids(Session.objects.all(), ids):
                rows.update(split=split)
                retally(Recording.objects.filter(session__in=rows))

        build.shards.set(ready.values())
        queue.enqueue(build, "cut", queue.batched(missing, _BATCH_MS))

    return commit


def consider_early_release(job: Job) -> Commit:
    """Diarizing an archive can take days, so the first transcribed clips go out ahead of it."""
    build, archive = job.build, job.build.archive
    total_ms = archive.recordings.aggregate(ms=Sum("duration_ms", default=0))["ms"]
    stages = list(build.stages)
    if total_ms >= _EARLY_FROM_MS and not (
        archive.only or build.is_early or archive.releases.exists()
    ):
        stages[build.stage + 1 : build.stage + 1] = RELEASING

    def commit() -> None:
        Build.objects.filter(pk=build.pk).update(stages=stages)

    return commit


def _passes(block: Block, only: str, new_splits: dict[str, str]) -> bool:
    session = block.recording.session
    split = new_splits.get(session.split_key, session.split)
    return not subset_bar(block.subset, only, split, block.recording.quality)


def _split_labelled(
    blocks: Collection[Block], only: str, settings: SplitSettings
) -> tuple[list[Block], dict[str, str]]:
    """The labelled blocks to release, and splits for those of their sessions that have none.

    A session that spans languages is split only once.
    """
    blocks = [block for block in blocks if block.subset == LABELLED and _passes(block, only, {})]
    lengths: dict[str, Counter[str]] = defaultdict(Counter)
    stored = {}
    for block in blocks:
        recording: Recording = block.recording
        if recording.language:
            lengths[recording.language.code][recording.session.split_key] += block.ms
            if recording.session.split:
                stored[recording.session.split_key] = recording.session.split

    new: dict[str, str] = {}
    for language in sorted(lengths):
        assigned = splits.assign(lengths[language], stored, settings)
        new |= assigned
        stored |= assigned
    return blocks, new
