"""What `tiercel check` asks of runs."""

from collections.abc import Iterator

from corpus.pipeline.release.verifying import fault_of
from experiments.runs import gate
from experiments.runs.clips import Shelf
from experiments.runs.models import Line, Run


def models_are_whole() -> Iterator[str]:
    for run in Run.objects.filter(finished_at__isnull=False, withdrawn_at=None).order_by("pk"):
        for name, sha256 in run.files.items():
            if fault := fault_of(run.model_folder.resolve(), name, sha256):
                yield f"{run.model_folder / name}, of run {run.pk}, {fault}."


def nothing_removed_is_kept() -> Iterator[str]:
    is_removed = gate.removed_clips()
    for run in Run.objects.order_by("pk"):
        read = run.material.values_list("clip_ids", flat=True).iterator()
        lines = Line.objects.filter(evaluation__run=run, evaluation__test_set="")
        shelf = Shelf(run.work_folder)
        stores = {
            "its record": (clip_id for ids in read for clip_id in ids),
            "its test lines": lines.values_list("clip_id", flat=True).iterator(),
            f"the lists in {run.work_folder}": (clip.id for clip in shelf.clips()),
            f"the sound in {run.work_folder}": (file.stem for file in shelf.sound_files()),
        }
        for store, clip_ids in stores.items():
            if any(map(is_removed, clip_ids)):
                yield f"Run {run.pk} has clips that were removed, in {store}."
