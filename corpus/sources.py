"""Opening the files behind rows, and noting the ones that turn out to be bad."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

import msgspec

from corpus import cache, drives
from corpus.models import SourceFile
from corpus.pipeline.annotations.model import Document
from corpus.pipeline.annotations.read import read_annotations
from corpus.pipeline.audio.formats import AudioInfo
from corpus.pipeline.errors import BadFile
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
    return read_annotations(file.unchanged_path())


@contextmanager
def audio_of(file: SourceFile) -> Iterator["Source"]:
    from corpus.pipeline.audio.source import open_audio  # loads numpy and the codecs

    info = msgspec.convert(file.facts, AudioInfo)
    with open_audio(file.unchanged_path(), info, cache.stem_for(file.digest)) as source:
        cache.trim_now_and_then()
        yield source
