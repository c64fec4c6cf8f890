"""A run's first jobs: choosing its clips, and copying them out of the release."""

import shutil

from django.utils.module_loading import import_string

from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import Job
from corpus.pipeline.errors import Refusal
from experiments.runs import erasing, gate
from experiments.runs.clips import RELEASED, Shelf
from experiments.runs.material import store_choice
from experiments.runs.models import Material, Run
from experiments.runs.sources import Source

_BYTES_A_JOB = 2**30


def plan(job: Job) -> Commit:
    """Every start and every resumption comes through here."""
    run = run_of(job)
    if run.finished_at:
        return lambda: None

    source, shelf = Source.of(run), Shelf(run.work_folder)
    is_planned = shelf.has(RELEASED) and run.material.exists()
    if is_planned:
        follow_folder(run)
        if run.progress and run.progress.is_finished and not run.made_folder.is_dir():
            erasing.undo_training(run)
        erasing.tidy(run, gate.removed_clips())
        gate.require_open(run)
        if all(shelf.sound_file(clip.id).exists() for clip in shelf.clips()):
            return lambda: None

    shards = source.shards(run.languages)
    batches = list(queue.batched(((one.sha256, one.bytes) for one in shards), _BYTES_A_JOB))
    if is_planned:
        return lambda: queue.enqueue(job.build, "fetch-clips", batches)

    # After a restore, the rows may tell of work whose files are gone.
    shutil.rmtree(run.work_folder, ignore_errors=True)
    with erasing.erasing_after(run):
        choice = import_string(run.kind.choose)(run, source)
        shelf.put_list(RELEASED, [clip for clip, _ in choice.clips])

    def commit() -> None:
        run.evaluations.all().delete()
        Run.objects.filter(pk=run.pk).update(training=None, fingerprint=source.fingerprint)
        store_choice(run, choice, source.manifest)
        queue.enqueue(job.build, "fetch-clips", batches)

    return commit


def fetch(job: Job) -> Commit:
    run = run_of(job)
    source, shelf = Source.of(run), Shelf(run.work_folder)
    shards = [one for one in source.shards(run.languages) if one.sha256 in job.items]
    if len(shards) < len(job.items):
        raise Refusal("The release changed while it was being read. Resume the run.")

    rows = run.material.filter(part=RELEASED, language__in={one.language for one in shards})
    wanted = {clip_id for ids in rows.values_list("clip_ids", flat=True) for clip_id in ids}
    with erasing.erasing_after(run):
        for done, shard in enumerate(shards, 1):
            for clip_id, sound in source.sounds(shard):
                if clip_id in wanted and not shelf.sound_file(clip_id).exists():
                    shelf.put_sound(clip_id, sound)
            queue.report(job, done, len(shards))
            if not queue.holds_lease(job):
                break
    return lambda: None


def run_of(job: Job) -> Run:
    return Run.objects.select_related("release", "parent").get(build=job.build_id)


def follow_folder(run: Run) -> bool:
    """Drop the clips that have left its folder, as by `apply-removals`. Whether there were any."""
    source = Source.of(run)
    if source.release or source.fingerprint == run.fingerprint:
        return False

    left = {clip.id for shard in source.shards(run.languages) for clip in source.clips(shard)}
    rows = Material.objects.filter(run=run, part=RELEASED).select_related("run")
    gone = {clip_id for row in rows for clip_id in row.clip_ids} - left
    touched = erasing.forget(rows, gone.__contains__)

    Run.objects.filter(pk=run.pk).update(fingerprint=source.fingerprint)
    run.refresh_from_db()
    return bool(touched)
