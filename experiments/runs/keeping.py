"""A trained model: kept when its run ends, copied out, and deleted."""

import shutil
from pathlib import Path

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from corpus import builds
from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import Archive, Build, Job
from corpus.models.events import Topic, record
from corpus.pipeline.digests import checksum
from corpus.pipeline.errors import Refusal, writing
from corpus.pipeline.files import lies_in
from corpus.pipeline.release.paths import CARD, LITTER
from experiments.runs import cards, gate
from experiments.runs.models import Run
from experiments.runs.preparing import follow_folder, run_of


def keep(job: Job) -> Commit:
    run = run_of(job)
    if run.finished_at:
        return lambda: None
    if follow_folder(run) and not run.training:
        return lambda: queue.enter(job.build, 0)
    if run.is_outside:
        return lambda: _finish(run)

    # A kill may have come between moving the model and recording that.
    made = run.made_folder if run.made_folder.is_dir() else run.model_folder
    if not made.is_dir():
        raise Refusal(
            f"The trained model has gone from {run.made_folder}. Resume the run to train it again."
        )
    files = [file for file in sorted(made.iterdir()) if file.is_file() and file.name != CARD]
    run.files = {file.name: checksum(file) for file in files}
    run.size = sum(file.stat().st_size for file in files)

    def commit() -> None:
        _finish(run)
        with writing(run.model_folder):
            if made != run.model_folder:
                shutil.rmtree(run.model_folder, ignore_errors=True)  # one from before a restore
                run.model_folder.parent.mkdir(exist_ok=True)
                shutil.move(made, run.model_folder)
        cards.write_card(run)

    return commit


def _finish(run: Run) -> None:
    gate.require_open(run)
    run.finished_at = timezone.now()
    run.save(update_fields=["files", "size", "finished_at"])
    _delete_after(run.work_folder)


def check_out(out: Path) -> None:
    """Refuse anything but a new or empty folder outside the archives."""
    if any(lies_in(out, archive) for archive in Archive.objects.values_list("path", flat=True)):
        raise Refusal(f"{out} is inside an archive, which Tiercel only reads. Choose another.")

    with writing(out):
        if out.exists() and not out.is_dir():
            raise Refusal(f"{out} is a file. Choose a folder.")
        if out.exists() and {path.name for path in out.iterdir()} - LITTER:
            raise Refusal(f"{out} holds files. Choose a new or empty folder.")


def copy_out(run: Run, out: Path) -> None:
    gate.require_usable(run, task=run.task)
    check_out(out)
    run.copies = sorted({*run.copies, str(out)})
    run.save(update_fields=["copies"])

    cards.write_card(run)
    with writing(out):
        shutil.copytree(run.model_folder, out, dirs_exist_ok=True)


def delete_model(run: Run) -> None:
    """Its scores and its record stay."""
    with transaction.atomic():
        _require_idle(run)
        Run.objects.filter(pk=run.pk).update(files={}, size=0)
        record(Topic.BUILDS, "model deleted", run=run.pk)
        _delete_after(run.model_folder)


def delete_run(run: Run) -> None:
    with transaction.atomic():
        _require_idle(run)
        if child := run.children.first():
            raise Refusal(
                f"Run {child.pk} was made from this one, and a removal has to be able to tell what "
                "it learnt from. Delete that run first, or only this one's model."
            )

        own = [run.build_id, *run.evaluations.values_list("build", flat=True)]
        own += run.trials.values_list("build", flat=True)
        record(Topic.BUILDS, "run deleted", run=run.pk)
        run.delete()
        Build.objects.filter(pk__in=own).delete()
        _delete_after(run.work_folder)
        _delete_after(run.model_folder)


def _delete_after(folder: Path) -> None:
    transaction.on_commit(lambda: shutil.rmtree(folder, ignore_errors=True))


def _require_idle(run: Run) -> None:
    if run.build and not builds.has_ended(run.build):
        raise Refusal("Stop the run first.")

    uses = Q(evaluation__run=run) | Q(run__parent=run) | Q(trial__run=run) | Q(drafting__run=run)
    if Build.objects.filter(uses, state=Build.State.RUNNING).exists():
        raise Refusal("Its model is in use. Wait for that to end, or stop it.")
