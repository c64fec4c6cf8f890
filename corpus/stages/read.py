"""Hash each new or changed file, and keep what later stages need to know of it."""

from pathlib import Path

import msgspec

from corpus.algorithms import READERS
from corpus.jobs.kinds import Commit
from corpus.models import Job, SourceFile
from corpus.pipeline.annotations.read import read_annotations
from corpus.pipeline.digests import file_digest
from corpus.pipeline.files import FileKind
from corpus.pipeline.metadata.read import read_metadata
from corpus.pipeline.outline import outline
from corpus.rows import overwrite
from corpus.sources import Fault, noting


def read(job: Job) -> Commit:
    files = list(job.build.archive.files.filter(pk__in=job.items))
    faults: list[Fault] = []
    for file in files:
        file.reader, file.facts = READERS[FileKind(file.kind)], None
        with noting(file, faults):
            path = file.confined_path()
            file.facts = msgspec.to_builtins(_facts(file, path))
            file.digest = file_digest(path)

    def commit() -> None:
        overwrite(files, ["reader", "facts", "digest"])
        Fault.save_all(faults)

    return commit


def _facts(file: SourceFile, path: Path) -> object:
    if file.kind == FileKind.ANNOTATION:
        return outline(read_annotations(path))
    if file.kind == FileKind.METADATA:
        return read_metadata(path, file.path)

    from corpus.pipeline.audio.probe import probe  # loads numpy and the codecs

    return probe(path)
