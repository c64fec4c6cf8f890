"""Run the language identifier over the segments that it has not heard yet."""

from functools import partial
from typing import TYPE_CHECKING, Any

from django.db.models import Count, Max

from corpus import algorithms
from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.jobs.stretches import BLOCK_INDEX
from corpus.models import Build, Job, Recording, SourceFile
from corpus.pipeline.contact.spoken import RATE, heard_part
from corpus.pipeline.digests import digest
from corpus.pipeline.errors import Refusal
from corpus.pipeline.spans import Span
from corpus.sources import Fault, audio_of, noting
from corpus.stages import set_aside
from experiments import extra
from experiments.contact import stretches
from experiments.contact.models import Hearing
from experiments.contact.stretches import Place
from experiments.contact.switch import NOT_HEARD
from experiments.networks.checkpoints import Checkpoint, find

if TYPE_CHECKING:
    from experiments.networks.identifying import Identifier


_BATCH_SEGMENTS = 200
_CLIPS_AT_ONCE = 256  # in memory


give_up = set_aside.stretch


def plan(job: Job) -> Commit:
    """Where it only comes along with the alignment checks, a build goes on without its model."""
    build, subset = job.build, stretches.subset_of(job)
    if any(note.startswith(NOT_HEARD) for note in build.notes):
        return lambda: None

    try:
        model = _checkpoint(build).identity
    except Refusal as refusal:
        if build.settings.contact.listen:
            raise
        return partial(queue.note, build, f"{NOT_HEARD} {refusal}")

    recordings = stretches.recordings_in(build.archive)
    files = recordings.values_list("pk", "file__digest", "file__removed")
    sounds = {pk: _sound(audio, removed, model) for pk, audio, removed in files}

    hearings = Hearing.objects.filter(recording__archive=build.archive, subset=subset)
    stored = set(hearings.values_list("recording", "stretch", "sound", "segments"))
    present = (
        stretches.audible(subset)
        .filter(recording__in=recordings)
        .values_list("recording", BLOCK_INDEX)
        .annotate(Count("pk"), Max("pk"))
        .order_by("recording")
    )

    # Segments are never changed in place, so their ids tell whether there are new ones.
    stale = [
        ([recording, stretch], count)
        for recording, stretch, count, last in present
        if (recording, stretch, sounds.get(recording), digest(count, last)) not in stored
    ]
    return lambda: queue.enqueue(build, f"hear-{subset}", queue.batched(stale, _BATCH_SEGMENTS))


def hear(job: Job) -> Commit:
    checkpoint, subset = _checkpoint(job.build), stretches.subset_of(job)
    recordings = Recording.objects.select_related("file__archive")

    hearings = []
    faults: list[Fault] = []
    for done, (recording_id, stretch) in enumerate(job.items, 1):
        file = recordings.get(pk=recording_id).file
        key = {"recording_id": recording_id, "subset": subset, "stretch": stretch}
        sound = _sound(file.digest, file.removed, checkpoint.identity)
        earlier = Hearing.objects.filter(**key, sound=sound).first()
        codes, clips = (earlier.codes, stretches.clips_of(earlier)) if earlier else ("", {})

        places = stretches.places_in(recording_id, subset, stretch)
        wanted = list(dict.fromkeys(places.values()))
        with noting(file, faults):
            if new := [place for place in wanted if place not in clips]:
                identifier = _identifier(checkpoint, job)
                codes, clips = " ".join(identifier.languages), clips | _heard(identifier, file, new)

            values = {
                "sound": sound,
                "segments": digest(len(places), max(places, default=0)),
                "codes": codes,
                "clips": stretches.packed({place: clips[place] for place in wanted}),
            }
            hearings.append((file, key, values))
        queue.report(job, done, len(job.items))

    def commit() -> None:
        for file, key, values in hearings:
            if SourceFile.objects.get(pk=file.pk).removed == file.removed:  # no removal meanwhile
                Hearing.objects.update_or_create(values, **key)
        Fault.save_all(faults)

    return commit


def _checkpoint(build: Build) -> Checkpoint:
    extra.require("Listening for contact languages")
    return find(build.settings.contact.model)


def _identifier(checkpoint: Checkpoint, job: Job) -> "Identifier":
    from experiments.networks.identifying import identifier  # loads torch

    return identifier(checkpoint, checkpoint.identity, job.torch_device)


def _sound(audio_digest: str, removed: Any, model: str) -> str:
    return digest(algorithms.CONTACT_SPEECH, audio_digest, removed, model)


def _heard(identifier: "Identifier", file: SourceFile, places: list[Place]) -> dict[Place, bytes]:
    heard: dict[Place, bytes] = {}
    with audio_of(file) as source:
        for first in range(0, len(places), _CLIPS_AT_ONCE):
            some = places[first : first + _CLIPS_AT_ONCE]
            clips = [
                source.read(heard_part(Span(start, end)), RATE, channel)
                for start, end, channel in some
            ]
            rows = identifier.identify(clips).astype(stretches.PRECISION)
            heard.update(zip(some, (row.tobytes() for row in rows), strict=True))
    return heard
