"""Fetch the diarization models, and find who speaks when in untranscribed recordings."""

from functools import partial

import msgspec

from corpus import home, turns
from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import Job, Recording, Turns
from corpus.pipeline.networks import store
from corpus.sources import Fault, audio_of, noting

_BATCH_MS = 3 * 60_000


def plan_downloads(job: Job) -> Commit:
    is_needed = turns.to_diarize(job.build, linked=True)
    networks = enumerate(store.NETWORKS if is_needed else ())
    missing = [[number] for number, one in networks if not store.locate(one, home.models_folder())]
    return lambda: queue.enqueue(job.build, "download", missing)


def download(job: Job) -> Commit:
    """A model that cannot be had stops only what needs it."""
    network = store.NETWORKS[job.items[0]]
    try:
        store.fetch(network, home.models_folder(), partial(queue.report, job))
    except store.MissingNetwork as missing:
        return partial(queue.note, job.build, f"{network.if_missing} {missing}")
    return lambda: None


def plan(job: Job) -> Commit:
    folder = home.models_folder()
    wanted = turns.to_diarize(job.build, linked=True)
    if not wanted or not store.locate(store.SEGMENTATION, folder):
        return lambda: None

    if not store.locate(store.EMBEDDING, folder):
        wanted = turns.to_diarize(job.build, linked=False)
    return lambda: queue.enqueue(job.build, "diarize", queue.batched(wanted, _BATCH_MS))


def diarize(job: Job) -> Commit:
    from corpus.pipeline.diarization.diarize import diarize  # loads numpy and onnxruntime

    build, device = job.build, job.worker.device if job.worker else "cpu"
    segmentation = store.fetch(store.SEGMENTATION, home.models_folder())
    embedding = store.locate(store.EMBEDDING, home.models_folder())

    found: list[Turns] = []
    faults: list[Fault] = []
    for recording in Recording.objects.filter(pk__in=job.items).select_related("file__archive"):
        file = recording.file
        with noting(file, faults), audio_of(file) as source:
            result = diarize(source, segmentation, embedding, build.settings.diarization, device)
            inputs = turns.turns_inputs(file.digest, result.linked, build)
            stored = msgspec.json.encode(result).decode()
            found.append(Turns(recording=recording, inputs=inputs, audio=file.digest, json=stored))

    def commit() -> None:
        for one in found:
            one.save()
        Fault.save_all(faults)

    return commit


def finish_errand(job: Job) -> Commit:
    return lambda: queue.end(job.build, job.build.State.DONE)
