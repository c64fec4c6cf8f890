"""What a removal does to systems: speech goes with the clip of its text, and that of its voice."""

import shutil
from collections.abc import Callable

import msgspec

from corpus import home
from corpus.pipeline.scoring.speech import Measured, Measures, summarise
from corpus.removal.extent import Extent
from corpus.rows import by_ids
from experiments.runs.clips import Shelf
from experiments.synthesis.models import SPOKEN, System, Utterance


def erase(extent: Extent, blanked: list[int]) -> None:
    forget(extent.holds_clip)


def forget(is_gone: Callable[[str], bool]) -> None:
    """Also all that a withdrawn model said, since a model repeats what it learnt from."""
    for system in System.objects.select_related("run"):
        rows = system.utterances.values_list("pk", "prompt_id", "voice_id")
        gone = [
            pk
            for pk, prompt_id, voice_id in rows
            if system.run.withdrawn_at or is_gone(prompt_id) or (voice_id and is_gone(voice_id))
        ]
        for utterances in by_ids(Utterance.objects.all(), gone):
            utterances.delete()

        if gone and system.summary and not system.run.withdrawn_at:
            System.objects.filter(pk=system.pk).update(summary=summary_of(system))
        drop_stray_sound(system)

    in_use = set(System.objects.values_list("run__key", flat=True))
    for folder in home.folder().glob(f"{SPOKEN}/*"):
        if folder.name not in in_use:
            shutil.rmtree(folder, ignore_errors=True)


def drop_stray_sound(system: System) -> None:
    kept = set(system.utterances.values_list("prompt_id", flat=True))
    Shelf(system.folder).drop(lambda clip_id: clip_id not in kept)


def summary_of(system: System) -> object:
    rows = system.utterances.exclude(measures=None).values_list(
        "language", "ms", "measures", "real"
    )
    clips = [
        Measured(language, not ms, *msgspec.convert(both, list[Measures]))
        for language, ms, *both in rows
    ]
    return msgspec.to_builtins(summarise(clips)) if clips else None
