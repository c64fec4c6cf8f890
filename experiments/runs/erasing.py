"""What a removal does to runs: their copies of it go, and so does a model that learnt it."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from corpus import home
from corpus.jobs import queue
from corpus.models import Build
from corpus.pipeline.digests import digest
from corpus.pipeline.errors import writing
from corpus.pipeline.release.removal_list import read_list, write_list
from corpus.pipeline.splits import TEST, TRAIN
from corpus.removal import unfinished
from corpus.removal.extent import Extent
from experiments.runs import LISTS_MARKER, cards, evaluations, gate, outside_lines
from experiments.runs.clips import Shelf, span_of
from experiments.runs.models import Evaluation, Line, Material, Run
from experiments.runs.tasks import FORGETTERS

IsGone = Callable[[str], bool]

STARTED_AGAIN = "Some of its material was removed, so its training started again without it."


def erase(extent: Extent, blanked: list[int]) -> None:
    forget(_material_in(extent), extent.holds_clip)
    outside_lines.forget_clips(extent.holds_clip)
    outside_lines.forget_texts(extent)

    delete_strays("runs", Run.objects.filter(finished_at=None))
    delete_strays("trained", Run.objects.filter(withdrawn_at=None))


def delete_strays(place: str, owners: QuerySet[Run]) -> None:
    """What a kill or a restore left in a folder of the home: nothing records what it is made of."""
    in_use = set(owners.values_list("key", flat=True))
    for folder in home.folder().glob(f"{place}/*"):
        if folder.name not in in_use:
            shutil.rmtree(folder, ignore_errors=True)


def models_trained_on(extent: Extent) -> dict[int, list[str]]:
    """For a receipt: each run that it withdraws, with the folders that its model was written to."""
    direct = {
        row.run
        for row in _material_in(extent)
        if row.split == TRAIN and any(map(extent.holds_clip, row.clip_ids))
    }
    finished = [run for run in direct if run.finished_at and not run.is_outside]
    return {run.pk: run.copies for run in _with_descendants(finished) if run.finished_at}


def apply_list(file: Path) -> list[Run]:
    """Keep another archive's removal list, and erase what it names. Returns the runs touched."""
    listed = sorted(read_list(file))
    kept = home.subfolder("removals") / f"list-{digest(listed)}.txt"
    with home.lock("erase"):
        unfinished.mark(LISTS_MARKER)
        with writing(kept):
            kept.with_suffix(".partial").write_text(write_list(listed))
            kept.with_suffix(".partial").replace(kept)
        return apply_kept_lists()


def apply_kept_lists() -> list[Run]:
    """Also after a restore, whose rows may be older than a list, and after a kill."""
    with home.lock("erase"):
        touched = _forget_listed() if gate.removal_lists() else []
        unfinished.clear(LISTS_MARKER)
        transaction.on_commit(unfinished.clear_traces)
    return touched


@transaction.atomic
def _forget_listed() -> list[Run]:
    is_gone = gate.removed_clips()
    learners = forget(Material.objects.select_related("run"), is_gone)
    touched = list({*learners, *outside_lines.forget_clips(is_gone)})
    had_any = [import_string(name)(is_gone) for name in FORGETTERS]
    for build in Build.objects.filter(state=Build.State.RUNNING).filter(
        Q(run__in=learners) | Q(trial__isnull=False) | Q(drafting__isnull=False)
    ):
        queue.start_over(build)

    if touched or any(had_any):
        unfinished.mark(unfinished.SCRUB, unfinished.BACKUPS)
    return touched


@transaction.atomic
def forget(rows: Iterable[Material], is_gone: IsGone) -> list[Run]:
    """Take clips out of the runs that those rows belong to. Returns the runs that had any."""
    splits: dict[Run, set[str]] = {}
    for row in list(rows):
        if gone := [one for one in row.clip_ids if is_gone(one)]:
            splits.setdefault(row.run, set()).add(row.split)
            _thin(row, set(gone))

    for run, lost in splits.items():
        run.refresh_from_db()
        if TEST in lost:
            for evaluation in run.evaluations.filter(test_set="", is_complete=True):
                evaluations.completing(evaluation, [])()

        if run.finished_at and TRAIN in lost and not run.is_outside:
            _withdraw(run)
        elif not run.finished_at and lost != {TEST}:
            if run.training:
                run.notes = sorted({*run.notes, STARTED_AGAIN})
            undo_training(run)
        tidy(run, is_gone)
    return list(splits)


def tidy(run: Run, is_gone: IsGone) -> None:
    """Bring its files into line with its row."""
    if run.kind.tidy:
        import_string(run.kind.tidy)(run, is_gone)
    if run.finished_at or run.withdrawn_at:
        shutil.rmtree(run.work_folder, ignore_errors=True)
    if run.withdrawn_at or not run.finished_at:
        shutil.rmtree(run.model_folder, ignore_errors=True)
    elif run.files and run.model_folder.is_dir():
        cards.write_card(run)

    Shelf(run.work_folder).drop(is_gone)
    for folder in set(run.work_folder.glob("training-*")) - {run.training_folder}:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def erasing_after(run: Run) -> Iterator[None]:
    """Round work that writes clips or what is made of them, since a removal may come meanwhile."""
    before = gate.removals_so_far()
    try:
        yield
    finally:
        with transaction.atomic():  # so that it waits for a removal that is being upheld
            now = Run.objects.filter(pk=run.pk).first()
        if not now:
            shutil.rmtree(run.work_folder, ignore_errors=True)
        elif gate.removals_so_far() != before:
            tidy(now, gate.removed_clips())


def _material_in(extent: Extent) -> QuerySet[Material]:
    keys = Material.objects.values_list("pk", "recording_key")
    ids = [pk for pk, key in keys.iterator() if key in extent.spans]
    return Material.objects.filter(pk__in=ids).select_related("run")


def _thin(row: Material, gone: set[str]) -> None:
    own = Line.objects.filter(evaluation__run=row.run, recording_key=row.recording_key)
    own.filter(clip_id__in=gone).delete()

    row.clip_ids = [one for one in row.clip_ids if one not in gone]
    row.clips, row.ms = len(row.clip_ids), sum(span_of(one).length for one in row.clip_ids)
    if row.clips:
        row.save()
    else:
        row.delete()


def undo_training(run: Run) -> None:
    run.training, run.restarts = None, run.restarts + 1
    run.save(update_fields=["notes", "training", "restarts"])
    run.evaluations.filter(is_before=False).delete()


def _withdraw(first: Run) -> None:
    """With every run that has its weights, or labels that it made.

    Its checksums stay, by which a copy of its model is known.
    """
    for run in [first, *_with_descendants(first.children.all())]:
        run.withdrawn_at = run.withdrawn_at or timezone.now()
        run.save(update_fields=["withdrawn_at"])
        for build in _builds_of(run):
            queue.end(build, Build.State.FAILED, gate.WITHDRAWN)

        # A model recites what it learnt from, above all where it cannot make out the speech.
        tests = run.evaluations.filter(is_before=False)
        if run != first and run.is_continued:
            tests = run.evaluations.all()
        Line.objects.filter(evaluation__in=tests).update(hypothesis="")
        tidy(run, lambda clip_id: False)


def _builds_of(run: Run) -> QuerySet[Build]:
    testing = Evaluation.objects.filter(run=run).values("build")
    return Build.objects.filter(run=run) | Build.objects.filter(pk__in=testing)


def _with_descendants(runs: Iterable[Run]) -> list[Run]:
    return [one for run in runs for one in (run, *_with_descendants(run.children.all()))]
