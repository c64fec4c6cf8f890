"""Split the releasable sessions, and send the shards that do not exist yet to be cut."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from django.db.models import Sum
from msgspec.structs import replace

from corpus.jobs import queue
from corpus.jobs.kinds import RELEASING, Commit
from corpus.models import Archive, Block, Build, Job, Shard
from corpus.pipeline.release.buckets import Piece, into_buckets
from corpus.pipeline.release.clips import Context
from corpus.pipeline.subsets import LABELLED
from corpus.pipeline.terms import CollectionTerms
from corpus.releasing.choosing import Choice, choose
from corpus.releasing.orders import order_of, recipe_of
from corpus.releasing.shards import WITH_CONTEXT, context_of, is_intact, shard_inputs
from corpus.releasing.splitting import store_splits
from corpus.rights.carrying import carry_rights
from corpus.rights.changing import end_embargoes
from corpus.rights.terms import terms_by_collection, terms_digest
from corpus.segments.derive import RELEASED_FIELDS, blocks_of
from corpus.stages import overlap

_BATCH_MS = 10 * 60_000
_EARLY_FROM_MS = 2 * 3_600_000  # a smaller archive is all done in a minute or two


def plan(job: Job) -> Commit:
    build, archive, order = job.build, job.build.archive, order_of(job.build)
    end_embargoes()
    carry_rights(archive)
    order.terms = terms_digest(archive.pk)

    recipe = replace(recipe_of(build), only=LABELLED) if build.is_early else recipe_of(build)
    choice = choose(archive, recipe, build.settings.splits, new_splits=order.new_splits)
    order.speaker_splits = choice.sieve.speaker_splits

    groups = defaultdict(list)
    for session_key, context, block in _blocks(archive, choice, terms_by_collection(archive.pk)):
        piece = Piece(session_key, (context.recording, block.index), block.ms, (context, block))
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
    compare_splits = overlap.plan(build, choice)

    def commit() -> None:
        store_splits(archive, choice.splits)
        order.save()
        build.shards.set(ready.values())
        compare_splits()
        queue.enqueue(build, "cut", queue.batched(missing, _BATCH_MS))

    return commit


def consider_early_release(job: Job) -> Commit:
    """Diarizing an archive can take days, so the first transcribed clips go out ahead of it."""
    build, archive = job.build, job.build.archive
    total_ms = archive.recordings.aggregate(ms=Sum("duration_ms", default=0))["ms"]
    stages = list(build.stages)
    recipe = recipe_of(build)
    is_first = not (build.is_early or archive.releases.filter(name="").exists())
    if total_ms >= _EARLY_FROM_MS and is_first and not (recipe.only or recipe.name):
        stages[build.stage + 1 : build.stage + 1] = RELEASING

    def commit() -> None:
        Build.objects.filter(pk=build.pk).update(stages=stages)

    return commit


def _blocks(
    archive: Archive, choice: Choice, terms: Mapping[int, CollectionTerms]
) -> Iterator[tuple[str, Context, Block]]:
    """Each with its session's key. One that a recipe thins out is summed up again."""
    related = archive.recordings.select_related(*WITH_CONTEXT)
    recordings = related.defer("fields", "file__facts").in_bulk()
    contexts = {}
    for pk, subset in dict.fromkeys((part.recording.pk, part.subset) for part in choice.parts):
        session = recordings[pk].session
        session.split = choice.splits.get(session.split_key, "")
        contexts[pk, subset] = context_of(recordings[pk], subset, terms)

    blocks: dict[tuple[int, str], list[Block]] = defaultdict(list)
    if choice.sieve.recipe.picks_clips:
        places = [(*place, context.split) for place, context in contexts.items()]
        for place, rows in zip(contexts, choice.sieve.rows(places, RELEASED_FIELDS), strict=True):
            blocks[place] += blocks_of(*place, (row[: len(RELEASED_FIELDS)] for row in rows))
    else:
        for block in Block.objects.filter(recording__archive=archive):
            blocks[block.recording_id, block.subset].append(block)

    for (pk, subset), context in contexts.items():
        yield from ((recordings[pk].session.key, context, block) for block in blocks[pk, subset])
