"""The imprints of recordings: from the ledger, from their files, or from their stored clips."""

from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from corpus import home
from corpus.models import Shard, SourceFile
from corpus.pipeline.audio.formats import AudioInfo
from corpus.pipeline.errors import BadFile
from corpus.removal import ledger

_ENOUGH_CLIPS_MS = 300_000  # far more than an announcement that two recordings may share


class Imprints:
    """Each is taken once."""

    def __init__(self) -> None:
        self._known: dict[str, bytes | None] = {}
        self._of_clips: dict[str, bytes | None] = {}

    def of(self, digest: str) -> bytes | None:
        """None if the ledger has none, and no such file can be read just now."""
        if digest not in self._known:
            self._known[digest] = ledger.imprint_of(digest) or _taken(digest)
        return self._known[digest]

    def of_clips(self, key: str) -> bytes | None:
        """For a recording whose file is lost. None if no shard has any of it."""
        from corpus.pipeline.audio.imprint import imprint
        from corpus.pipeline.release.stored_sound import stored_sound

        if key not in self._of_clips:
            sound = stored_sound(self._shards[key], key, _ENOUGH_CLIPS_MS)
            self._of_clips[key] = imprint(sound) if sound else None
        return self._of_clips[key]

    @cached_property
    def _shards(self) -> dict[str, list[Path]]:
        """By recording key, the latest first."""
        found = defaultdict(list)
        for shard in Shard.objects.only("sha256", "recording_keys").order_by("-pk").iterator():
            for key in shard.recording_keys:
                found[key].append(shard.file)
        return found


def keep_imprints(digests: set[str]) -> None:
    """One whose drive is away is taken when it is back."""
    for digest in sorted(digests - ledger.imprinted()):
        if taken := _taken(digest):
            ledger.add_imprint(digest, taken)


def _taken(digest: str) -> bytes | None:
    """Of the file as it is, removed stretches and all."""
    from corpus.pipeline.audio.imprint import imprint
    from corpus.pipeline.audio.source import open_audio

    files = SourceFile.objects.filter(digest=digest, is_present=True, fault="").exclude(digest="")
    for file in files.select_related("archive"):
        scratch = home.subfolder("cache", "imprinting")
        with suppress(BadFile, OSError), TemporaryDirectory(dir=scratch) as folder:
            info = msgspec.convert(file.facts, AudioInfo)
            with open_audio(file.unchanged_path(), info, Path(folder, "audio")) as source:
                return imprint(source)
    return None
