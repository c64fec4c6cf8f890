"""Changing a release folder in such a way that a kill or a full disk loses nothing.

All that is new is first made in a hidden folder inside it, and then moved into place, the manifest
last. No file is ever opened for writing where it lies, since it may be a hard link.
"""

import hashlib
import os
import shutil
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

import msgspec

from corpus.pipeline.digests import checksum
from corpus.pipeline.errors import Refusal, writing
from corpus.pipeline.release import paths
from corpus.pipeline.release.manifest import FileEntry, Manifest
from corpus.pipeline.release.paths import CARD, MANIFEST, STAGING

_BUFFERED_LINES = 10_000


class Kept:
    """The paths that belong to a release. Hashes, since it may have many millions."""

    def __init__(self) -> None:
        self._names: dict[str, array[int]] = defaultdict(lambda: array("q"))

    def add(self, path: str) -> None:
        folder, _, name = path.rpartition("/")
        self._names[folder].append(hash(name))

    def others(self, out: Path) -> Iterator[str]:
        """The files in the release's subfolders that are not among them."""
        for top in paths.FOLDERS:
            for parent, _, names in os.walk(out / top):
                folder = Path(parent).relative_to(out).as_posix()
                kept = set(self._names.get(folder, ()))
                yield from (f"{folder}/{name}" for name in names if hash(name) not in kept)

    def strays(self, out: Path) -> list[str]:
        """Those of the others that Tiercel wrote: shards, indexes, tables and audio."""
        return sorted(filter(paths.NAMED_BY_CONTENT.fullmatch, self.others(out)))


class Update:
    """What `out` is to hold. Whatever of Tiercel's is neither put nor kept will be deleted."""

    def __init__(self, out: Path, earlier: Manifest | None) -> None:
        self.out = out
        self.was_interrupted = (out / STAGING).exists()
        self._new = out / STAGING / "new"
        self._kept = Kept()
        self._files: list[FileEntry] = []

        # A kill between the manifest and the deletions must not turn old lists into the user's.
        self._journal = out / STAGING / "lists"
        noted = self._journal.read_text("ascii", "replace") if self._journal.is_file() else ""
        listed = [one.path for one in earlier.files] if earlier else []
        self._own_lists = {CARD, *filter(paths.LIST.fullmatch, [*noted.split(), *listed])}

    def keep(self, path: str) -> None:
        self._kept.add(path)

    def draft(self, path: str) -> Path:
        """Where to make a file that is to become `path`."""
        draft = self._new / path
        if not draft.parent.is_dir():
            draft.parent.mkdir(parents=True)
        return draft

    def put(self, path: str, content: bytes) -> None:
        self.keep(path)
        target = self.out / path
        with writing(target):
            if not _has_size(target, len(content)) or target.read_bytes() != content:
                self.draft(path).write_bytes(content)

    def put_made(self, path: str, draft: Path) -> None:
        """`draft` may have been made under another name, if its own follows from its content."""
        self.keep(path)
        target = self.out / path
        if _has_size(target, draft.stat().st_size) and checksum(target) == checksum(draft):
            draft.unlink()
        else:
            draft.replace(self.draft(path))

    def put_stored(self, path: str, source: Path, sha256: str) -> None:
        """On the same drive, a file in the home and in the release folder takes its space once."""
        self.keep(path)
        with writing(self.out / path):
            if not _is_copy(self.out / path, source, sha256):
                draft = self.draft(path)
                draft.unlink(missing_ok=True)
                try:
                    draft.hardlink_to(source)
                except OSError:
                    shutil.copy2(source, draft)

    def put_lists(self, lines: Iterable[tuple[str, str]]) -> None:
        """Each line comes with the path of the list that it belongs to."""
        stream = iter(lines)
        written: set[str] = set()
        while batch := list(islice(stream, _BUFFERED_LINES)):
            by_path = defaultdict(list)
            for path, line in batch:
                by_path[path].append(f"{line}\n")
            for path, own in by_path.items():
                with self.draft(path).open("ab") as file:
                    file.write("".join(own).encode())
            written.update(by_path)

        for path in sorted(written):
            draft, target = self._new / path, self.out / path
            self._files.append(FileEntry(path, checksum(draft)))
            self.put_made(path, draft)
            if draft.exists() and target.exists() and path not in self._own_lists:
                raise Refusal(f"{target} is in the way, and is not Tiercel's. Move it elsewhere.")

    def switch_to(self, manifest: Manifest) -> list[str]:
        """Gives the files that it deleted, other than lists."""
        from corpus.pipeline.release.card import dataset_card  # slow to import

        card = dataset_card(manifest).encode()
        files = (FileEntry(CARD, hashlib.sha256(card).hexdigest()), *self._files)
        encoded = msgspec.json.encode(msgspec.structs.replace(manifest, files=files))
        self.put(CARD, card)
        self.put(MANIFEST, msgspec.json.format(encoded) + b"\n")

        lists = {one.path for one in files}
        noted = self.draft(self._journal.name + ".partial")
        noted.write_text("\n".join(self._own_lists | lists), "ascii")
        noted.replace(self._journal)

        for path in self._drafts():
            (self.out / path).parent.mkdir(parents=True, exist_ok=True)
            (self._new / path).replace(self.out / path)
        self.delete_lists(but=lists)
        return self.tidy()

    def delete_lists(self, but: Iterable[str] = ()) -> None:
        for path in self._own_lists.difference(but):
            self._delete(path)

    def delete_strays(self) -> list[str]:
        strays = self._kept.strays(self.out)
        for path in strays:
            self._delete(path)
        return strays

    def tidy(self) -> list[str]:
        """End the update. Gives the files that it deleted because they were not kept."""
        strays = self.delete_strays()
        shutil.rmtree(self.out / STAGING)
        return strays

    def users_files(self) -> list[str]:
        """Once the update has ended. A folder of theirs at the top is given as one."""
        ours = {*paths.FOLDERS, MANIFEST, paths.LOCK, *self._own_lists}
        ours.update(one.path for one in self._files)
        found = [*(path.name for path in self.out.iterdir()), *self._kept.others(self.out)]
        return sorted(
            one for one in found if one not in ours and Path(one).name not in paths.LITTER
        )

    def _delete(self, path: str) -> None:
        if not (self.out / path).is_dir():
            (self.out / path).unlink(missing_ok=True)
        with suppress(OSError):  # not empty yet
            for parent in Path(path).parents[:-1]:
                (self.out / parent).rmdir()

    def _drafts(self) -> Iterator[Path]:
        """Each comes after the files that it names."""
        for top in paths.FOLDERS:
            for parent, _, names in os.walk(self._new / top):
                folder = Path(parent).relative_to(self._new)
                yield from (folder / name for name in names)

        names = [path.name for path in self._new.iterdir() if path.is_file()]
        yield from map(Path, sorted(names, key=lambda name: (name == MANIFEST, name == CARD)))


@contextmanager
def updating(out: Path, earlier: Manifest | None) -> Iterator[Update]:
    """If the block fails before it switches, the folder is left as it was."""
    is_new, staging = not out.exists(), out / STAGING

    with writing(out):
        update = Update(out, earlier)
        if (staging / "new").exists():
            shutil.rmtree(staging / "new")
        staging.mkdir(parents=True, exist_ok=True)  # marks the folder as Tiercel's

        try:
            yield update
        except Exception:
            if update.was_interrupted or (staging / "lists").exists():
                shutil.rmtree(staging / "new", ignore_errors=True)
            else:
                shutil.rmtree(out if is_new else staging, ignore_errors=True)
            raise


def _has_size(path: Path, size: int) -> bool:
    return path.is_file() and path.stat().st_size == size


def _is_copy(target: Path, source: Path, sha256: str) -> bool:
    if not target.exists():
        return False
    here, there = target.stat(), source.stat()
    is_untouched = (here.st_size, here.st_mtime_ns) == (there.st_size, there.st_mtime_ns)
    return is_untouched or checksum(target) == sha256
