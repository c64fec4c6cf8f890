"""Opening the files behind rows, and noting the ones that turn out to be bad."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from corpus import cache
from corpus.catalogue import drives
from corpus.models import SourceFile
from corpus.pipeline.annotations.model import Annotation, Document
from corpus.pipeline.annotations.read import read_annotations
from corpus.pipeline.audio.formats import AudioInfo
from corpus.pipeline.digests import digest
from corpus.pipeline.errors import BadFile, Refusal
from corpus.pipeline.files import unreadable

if TYPE_CHECKING:
    from corpus.pipeline.audio.source import Source


@dataclass(frozen=True)
class Fault:
    file_id: int
    cause: str
    may_pass: bool = False

    @staticmethod
    def save_all(faults: Iterable["Fault"]) -> None:
        for fault in faults:
            file = SourceFile.objects.filter(pk=fault.file_id)
            file.update(fault=fault.cause, fault_may_pass=fault.may_pass)


@contextmanager
def noting(file: SourceFile, faults: list[Fault]) -> Iterator[None]:
    """If the file is bad, end the block and add the cause to `faults`."""
    try:
        yield
    except BadFile as error:
        drives.require_drive_of(file)
        faults.append(Fault(file.pk, str(error)))
    except OSError as error:
        drives.require_drive_of(file)
        faults.append(Fault(file.pk, unreadable(error), may_pass=True))


def document_of(file: SourceFile) -> Document:
    """With the correction of its times that a person accepted, if any."""
    document, annotated = document_as_written(file), getattr(file, "annotation_file", None)
    retiming = annotated.retiming if annotated else None
    return retiming.document(document) if retiming else document


def document_as_written(file: SourceFile) -> Document:
    """Without any annotation that reaches into a removed stretch."""
    document = read_annotations(file.unchanged_path())
    if not file.removed:
        return document

    removed = file.removed_spans

    def is_kept(annotation: Annotation) -> bool:
        return not any(
            start < annotation.span.end and annotation.span.start < end for start, end in removed
        )

    tiers = [
        replace(one, annotations=tuple(filter(is_kept, one.annotations))) for one in document.tiers
    ]
    return replace(document, tiers=tuple(tiers))


def cache_stem(file: SourceFile) -> Path:
    return cache.stem_for(digest(file.digest, file.removed) if file.removed else file.digest)


@contextmanager
def caching(file: SourceFile) -> Iterator[Path]:
    """The stem for what the block caches, which is erased if a removal has come meanwhile.

    A removal clears the cache, but does not wait for the jobs that are still filling it.
    """
    try:
        yield cache_stem(file)
    finally:
        _erase_if_overtaken(file)


@contextmanager
def audio_of(file: SourceFile) -> Iterator["Source"]:
    """Removed stretches are silent."""
    from corpus.pipeline.audio.source import open_audio  # loads numpy and the codecs

    info = msgspec.convert(file.facts, AudioInfo)
    removed = file.removed_spans
    if any(start <= 0 and end >= info.duration_ms for start, end in removed):
        raise Refusal("It was removed on request.")

    with open_audio(file.unchanged_path(), info, cache_stem(file), removed) as source:
        if source.is_copy:
            _erase_if_overtaken(file)
        cache.trim_now_and_then()
        yield source


def _erase_if_overtaken(file: SourceFile) -> None:
    if SourceFile.objects.values_list("removed", flat=True).get(pk=file.pk) != file.removed:
        stem = cache_stem(file)
        for path in stem.parent.glob(f"{stem.name}.*"):
            path.unlink(missing_ok=True)
        raise Refusal("Some of it has just been removed on request.")
