"""What a removal does to systems: speech goes with the clip of its text, and that of its voice."""

from collections.abc import Callable, Iterator

from corpus import home
from corpus.removal.extent import Extent
from corpus.rows import by_ids
from experiments.runs import gate
from experiments.runs.clips import Shelf
from experiments.runs.erasing import delete_strays
from experiments.runs.models import Run
from experiments.synthesis.models import SPOKEN, System, Utterance


def erase(extent: Extent, blanked: list[int]) -> None:
    runs = Run.objects.filter(system__isnull=False)
    for run in runs:
        tidy(run, extent.holds_clip)
    delete_strays(SPOKEN, runs)


def tidy(run: Run, is_gone: Callable[[str], bool]) -> None:
    """All that a model said goes with that model, since it repeats what it learnt from."""
    system = System.objects.get(run=run)
    is_undone = system.kind == System.Kind.TRAINED and not (run.finished_at or run.training)

    rows = system.utterances.values_list("pk", "prompt_id", "voice_id")
    gone = [
        pk
        for pk, *clips in rows
        if run.withdrawn_at or is_undone or any(map(is_gone, filter(None, clips)))
    ]
    for utterances in by_ids(Utterance.objects.all(), gone):
        utterances.delete()
    if gone and system.summary:
        System.objects.filter(pk=system.pk).update(summary=system.summed_up())

    kept = set(system.utterances.values_list("prompt_id", flat=True))
    Shelf(system.folder).drop(lambda clip_id: clip_id not in kept)


def faults() -> Iterator[str]:
    """For `tiercel check`."""
    is_removed = gate.removed_clips()
    for system in System.objects.select_related("run").order_by("pk"):
        rows = list(system.utterances.values_list("prompt_id", "voice_id", "ms"))
        stored = {file.stem for file in Shelf(system.folder).sound_files()}

        named = {clip_id for *clips, _ in rows for clip_id in clips if clip_id}
        if any(map(is_removed, named | stored)):
            yield f"Run {system.pk} has speech that was made from clips that were removed."
        if any(ms and prompt_id not in stored for prompt_id, _, ms in rows):
            yield f"Some of the speech of run {system.pk} is missing from {system.folder}."

    in_use = set(System.objects.values_list("run__key", flat=True))
    for folder in sorted(home.folder().glob(f"{SPOKEN}/*")):
        stored = {file.stem for file in Shelf(folder).sound_files()}
        if folder.name not in in_use and any(map(is_removed, stored)):
            yield f"{folder} has speech of clips that were removed. Delete it."
