"""What becomes of a job's one item when every try at it has failed. The next build tries again."""

from corpus import algorithms
from corpus.jobs import queue
from corpus.models import Job, Recording, SourceFile
from corpus.pipeline.files import FileKind
from corpus.sources import Fault


def file(job: Job, cause: str) -> None:
    found = SourceFile.objects.get(pk=job.items[0])
    SourceFile.objects.filter(pk=found.pk).update(reader=algorithms.READERS[FileKind(found.kind)])
    Fault.save_all([Fault(found.pk, cause, may_pass=True)])


def transcripts(job: Job, cause: str) -> None:
    files = SourceFile.objects.filter(annotation_file__recording=job.items[0])
    Fault.save_all(Fault(one.pk, cause, may_pass=True) for one in files)


def recording(job: Job, cause: str) -> None:
    _blame(job.items[0], cause)


def stretch(job: Job, cause: str) -> None:
    [[recording_id, _]] = job.items
    _blame(recording_id, cause)


def bucket(job: Job, cause: str) -> None:
    """Find the recording at fault by halving the bucket."""
    [blocks] = job.items
    if len({recording_id for recording_id, *_ in blocks}) == 1:
        _blame(blocks[0][0], cause)
    else:
        middle = len(blocks) // 2
        queue.enqueue(job.build, job.kind, [[blocks[:middle]], [blocks[middle:]]])


def _blame(recording_id: int, cause: str) -> None:
    Fault.save_all([Fault(Recording.objects.get(pk=recording_id).file_id, cause, may_pass=True)])
