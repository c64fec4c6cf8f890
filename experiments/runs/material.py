"""Recording what a run reads, so that a hold or a removal can find it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import msgspec
from msgspec.structs import replace

from corpus.jobs.kinds import Commit
from corpus.models import Recording
from corpus.pipeline.reasons import Reason
from corpus.pipeline.release.manifest import Manifest
from corpus.pipeline.splits import HELD_OUT, TRAIN
from experiments.runs.choosing import NO_TEXT, Choice
from experiments.runs.clips import Clip, Shelf
from experiments.runs.erasing import erasing_after
from experiments.runs.gate import Gate
from experiments.runs.models import Material, Run

IN_HELD_OUT = "Machine-labelled, in a session that is held out"


def store_choice(run: Run, choice: Choice, manifest: Manifest) -> None:
    run.material.all().delete()
    _store(run, choice.clips)

    used = {(clip.collection, clip.licence) for clip, _ in choice.clips}
    terms = [one for one in manifest.collections if (one.collection, one.licence) in used]
    inherited = run.parent.terms if run.parent else []
    own = msgspec.json.decode(msgspec.json.encode(terms))
    run.terms = own + [one for one in inherited if one not in own]
    run.left_out, run.notes = dict(choice.left_out), choice.notes
    run.save(update_fields=["terms", "left_out", "notes"])


def held_out_recordings(run: Run) -> set[str]:
    """The keys of every recording, labelled or not, that shares a session with its dev or test."""
    held = Material.objects.filter(run__in=run.lineage, split__in=HELD_OUT).values("recording_key")
    events = Recording.objects.filter(key__in=held).values("session__split_key")
    beside = Recording.objects.filter(session__split_key__in=events).values_list("key", flat=True)
    return {*held.values_list("recording_key", flat=True), *beside}


def add_machine_labelled(run: Run, part: str, clips: Iterable[tuple[Clip, bytes]]) -> Commit:
    """Each with its sound as FLAC. They are only ever trained on. A part replaces its namesake."""
    gate, shelf = Gate(run.release, run.is_private, run.kind.needs), Shelf(run.work_folder)
    recordings = held_out_recordings(run)
    sessions = set(run.material.filter(split__in=HELD_OUT).values_list("collection", "session"))

    kept, left_out = [], Counter[str]()
    with erasing_after(run):
        for clip, sound in clips:
            if bar := gate.bar(clip.id):
                left_out[Reason(bar).label] += 1
            elif clip.recording in recordings or (clip.collection, clip.session) in sessions:
                left_out[IN_HELD_OUT] += 1
            elif not clip.text.strip():
                left_out[NO_TEXT] += 1
            else:
                shelf.put_sound(clip.id, sound)
                kept.append(replace(clip, split=TRAIN))
        shelf.put_list(_machine(part), kept)

    def commit() -> None:
        is_new = not run.material.filter(part=_machine(part)).delete()[0]
        _store(run, [(clip, Material.Origin.MACHINE) for clip in kept], _machine(part))
        if is_new and kept:
            _count_left_out(run, left_out)

    return commit


def has_machine_labelled(run: Run, part: str) -> bool:
    stored = run.material.filter(part=_machine(part))
    return Shelf(run.work_folder).has(_machine(part)) and stored.exists()


def _machine(part: str) -> str:
    return f"machine {part}"


def _count_left_out(run: Run, counts: Mapping[str, int]) -> None:
    run.refresh_from_db(fields=["left_out"])
    run.left_out = dict(Counter(run.left_out) + Counter(counts))
    run.save(update_fields=["left_out"])


def _store(run: Run, clips: Iterable[tuple[Clip, Material.Origin]], part: str = "") -> None:
    groups = defaultdict(list)
    for clip, origin in clips:
        groups[clip.recording, clip.split, origin].append(clip)

    rows = (
        Material(
            run=run,
            recording_key=key,
            collection=own[0].collection,
            session=own[0].session,
            language=own[0].language,
            split=split,
            origin=origin,
            part=part,
            clip_ids=[clip.id for clip in own],
            clips=len(own),
            ms=sum(clip.span.length for clip in own),
        )
        for (key, split, origin), own in groups.items()
    )
    Material.objects.bulk_create(rows, batch_size=500)

    known = Recording.objects.filter(key__in=run.material.values("recording_key"))
    if run.release:
        known = known.filter(archive=run.release.archive_id)
    run.collections.add(*known.values_list("session__collection", flat=True).distinct())
