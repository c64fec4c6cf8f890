"""Find the archive's files, and send the new and changed ones to be read."""

from pathlib import Path

from corpus import algorithms, home
from corpus.catalogue import drives
from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import Job, SourceFile
from corpus.pipeline.errors import Refusal
from corpus.pipeline.files import FileKind, walk
from corpus.releasing.orders import order_of
from corpus.releasing.withholding import withdraw_if_closed
from corpus.rows import by_ids, upsert
from corpus.uploads import deposits

_BATCH_BYTES = 1 << 30
_PARSING_COST = 100  # a byte of XML costs about as much as this many bytes of audio


def scan(job: Job) -> Commit:
    archive = job.build.archive
    own = walk(Path(archive.path), skip=home.folder())
    found = sorted([*own, *deposits.found_for(archive)], key=lambda file: file.path)
    drives.require_connected(archive, found)
    mounted = drives.mount_points(archive, found)
    if not any(file.kind in (FileKind.MEDIA, FileKind.ANNOTATION) for file in found):
        causes = "".join(f" {file.path or '.'}: {file.fault}" for file in found[:3] if file.fault)
        out = order_of(job.build).out
        cleared = f" {withdraw_if_closed(archive, Path(out))}" if out else ""
        raise Refusal(
            f"{archive.path} holds no recordings or annotation files.{causes}{cleared}".strip()
        )

    columns = ("path", "pk", "size", "mtime_ns", "reader", "is_present", "fault_may_pass")
    known = {row.path: row for row in archive.files.values_list(*columns, named=True)}

    changed = []
    for file in found:
        old = known.pop(file.path, None)
        now = (file.size, file.mtime_ns, algorithms.READERS.get(file.kind), True)
        is_retry = old and old.fault_may_pass and job.build.round == 0
        if file.fault or not old or is_retry or old[2:6] != now:
            changed.append(
                SourceFile(
                    archive=archive,
                    path=file.path,
                    kind=file.kind,
                    size=file.size,
                    mtime_ns=file.mtime_ns,
                    fault=file.fault,
                )
            )

    def commit() -> None:
        drives.remember(archive, mounted)
        gone = [row.pk for row in known.values() if row.is_present]
        for files in by_ids(archive.files.all(), gone):
            files.update(is_present=False)

        if changed:
            upsert(archive.files.defer("facts"), changed, match=["path"], keep=["facts", "removed"])
        unread = [(file.pk, _cost(file)) for file in changed if not file.fault]
        queue.enqueue(job.build, "read", queue.batched(unread, _BATCH_BYTES))

    return commit


def _cost(file: SourceFile) -> int:
    return file.size * (1 if file.kind == FileKind.MEDIA else _PARSING_COST)
