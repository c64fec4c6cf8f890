"""The imprints of recordings: from the ledger for removed ones, and otherwise from their files."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from corpus import home
from corpus.models import SourceFile
from corpus.pipeline.audio.formats import AudioInfo
from corpus.pipeline.errors import BadFile
from corpus.removal import ledger


class Imprints:
    """Each is taken once."""

    def __init__(self) -> None:
        self._known: dict[str, bytes | None] = {}

    def of(self, digest: str) -> bytes | None:
        """None if the ledger has none, and no such file can be read just now."""
        if digest not in self._known:
            self._known[digest] = ledger.imprint_of(digest) or _taken(digest)
        return self._known[digest]


def keep_imprints(digests: set[str]) -> None:
    """One whose drive is away is taken when it is back."""
    for digest in sorted(digests - ledger.imprinted()):
        if taken := _taken(digest):
            ledger.add_imprint(digest, taken)


def _taken(digest: str) -> bytes | None:
    """Of the file as it is, removed stretches and all."""
    from corpus.pipeline.audio.imprint import imprint
    from corpus.pipeline.audio.source import open_audio

    files = SourceFile.objects.filter(digest=digest, is_present=True, fault="")
    for file in files.select_related("archive"):
        scratch = home.subfolder("cache", "imprinting")
        with suppress(BadFile, OSError), TemporaryDirectory(dir=scratch) as folder:
            info = msgspec.convert(file.facts, AudioInfo)
            with open_audio(file.unchanged_path(), info, Path(folder, "audio")) as source:
                return imprint(source)
    return None
