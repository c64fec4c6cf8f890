"""The jobs that pseudo-label a release's unlabelled clips, and hand the surest to a new run."""

from collections.abc import Callable
from functools import partial
from io import BytesIO

import soundfile
from msgspec.structs import replace

from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import Job, Recording
from corpus.pipeline.errors import Refusal
from corpus.pipeline.pseudo_labels import Rated, surest
from corpus.pipeline.release.manifest import ShardEntry
from corpus.pipeline.splits import HELD_OUT
from corpus.pipeline.subsets import UNLABELLED
from experiments.drafts.models import PseudoLabel
from experiments.drafts.transcribing import Transcriber
from experiments.drafts.trials import usable_labels
from experiments.networks.training.examples import Example, Sound
from experiments.runs import gate, material
from experiments.runs.clips import Clip
from experiments.runs.models import Run
from experiments.runs.slices import Slice
from experiments.runs.sources import Source


def plan(job: Job) -> Commit:
    run = job.build.trial.run
    gate.require_usable(run)
    shards = Source.of(run).shards(run.languages, UNLABELLED)
    return lambda: queue.enqueue(job.build, "label", ([shard.sha256] for shard in shards))


def label(job: Job) -> Commit:
    run = job.build.trial.run
    source, shard = _shard_of(job, run)
    allowed = list(filter(_may_learn_from(run, source), source.clips(shard)))
    own = run.pseudo_labels.filter(language=shard.language)
    done = set(own.values_list("clip", flat=True))
    left = {clip.id: clip for clip in allowed if clip.id not in done}
    if not left:
        return lambda: None

    examples = (
        Example(
            clip_id, shard.language, "", left[clip_id].span.length / 1000, partial(_decoded, flac)
        )
        for clip_id, flac in source.sounds(shard)
        if clip_id in left
    )

    made: list[PseudoLabel] = []
    turn = Slice(job, is_barred=lambda: gate.why_barred(run))

    def commit() -> None:
        PseudoLabel.objects.bulk_create(made, batch_size=500, ignore_conflicts=True)

    for said in Transcriber(run)(examples):
        made.append(
            PseudoLabel(
                run=run,
                clip=said.id,
                recording_key=left[said.id].recording,
                language=shard.language,
                text=said.text,
                confidence=said.confidence,
                doubt=said.doubt or "",
            )
        )
        queue.report(job, len(allowed) - len(left) + len(made), len(allowed))
        if turn.is_over() and len(made) < len(left):
            return turn.again(job.share_done, commit)
    return commit


def plan_adding(job: Job) -> Commit:
    """In the build of a run that is to learn from them."""
    return plan_labels_from(job, Source.of(job.build.run), "add-pseudo-labels")


def plan_labels_from(job: Job, source: Source, kind: str) -> Commit:
    """A job of that kind for each unlabelled shard that its run has yet to add."""
    run = job.build.run
    if run.finished_at or (run.progress and run.progress.is_finished):
        return lambda: None

    shards = source.shards(run.languages, UNLABELLED)
    missing = [[one.sha256] for one in shards if not material.has_machine_labelled(run, one.sha256)]
    return lambda: queue.enqueue(job.build, kind, missing)


def add(job: Job) -> Commit:
    arm = job.build.run.arm
    return add_surest(job, arm.trial.run, arm.percent)


def add_surest(
    job: Job,
    labeller: Run,
    percent: int,
    sift: Callable[[Source, list[Clip]], list[Clip]] | None = None,
) -> Commit:
    """From one shard of the labeller's release. `sift` leaves those that the run wants."""
    run = job.build.run
    source, shard = _shard_of(job, labeller)
    labels = usable_labels(labeller).filter(language=shard.language)
    kept = surest(map(Rated._make, labels.values_list("clip", "language", "confidence")), percent)

    # A removal gives a shard another name, and what is left of it has been added already.
    added = run.material.filter(origin="machine").exclude(part__endswith=shard.sha256)
    kept -= {clip_id for ids in added.values_list("clip_ids", flat=True) for clip_id in ids}

    sure = [clip for clip in source.clips(shard) if clip.id in kept]
    clips = {clip.id: clip for clip in (sift(source, sure) if sift else sure)}
    keys = {clip.recording for clip in clips.values()}
    texts = dict(labels.filter(recording_key__in=keys).values_list("clip", "text"))
    labelled = (
        (replace(clips[clip_id], text=texts[clip_id]), flac)
        for clip_id, flac in source.sounds(shard)
        if clip_id in clips
    )
    return material.add_machine_labelled(run, shard.sha256, labelled)


def _shard_of(job: Job, run: Run) -> tuple[Source, ShardEntry]:
    source = Source.of(run)
    for shard in source.shards(run.languages, UNLABELLED):
        if shard.sha256 in job.items:
            return source, shard
    raise Refusal("The release changed while it was being read. Try again.")


def _may_learn_from(run: Run, source: Source) -> Callable[[Clip], bool]:
    """Never from a session that is held out: by the release, by the run, or since."""
    bars = gate.Gate(run.release, run.is_private)
    sessions = set(run.material.filter(split__in=HELD_OUT).values_list("collection", "session"))
    since = Recording.objects.filter(language__code__in=run.languages, session__split__in=HELD_OUT)
    recordings = material.held_out_recordings(run) | set(since.values_list("key", flat=True))

    def is_allowed(clip: Clip) -> bool:
        if clip.split in HELD_OUT or clip.recording in recordings:
            return False
        is_barred = bars.bar(clip.id) or bars.bar_by_terms(clip, source.manifest)
        return not is_barred and (clip.collection, clip.session) not in sessions

    return is_allowed


def _decoded(flac: bytes) -> Sound:
    samples, rate = soundfile.read(BytesIO(flac), dtype="float32")
    return samples, rate
