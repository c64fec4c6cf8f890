"""Keys that things get at first sight and keep when they move, are renamed or are edited."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from corpus.pipeline.digests import digest
from corpus.pipeline.text import nfc
from corpus.pipeline.upload_paths import deposit_of

_FIRM_CLUES = 3  # the others count only for a file that has gone, and has few namesakes


class File(NamedTuple):
    path: str
    digest: str
    duration_ms: int = 0


@dataclass(frozen=True, slots=True)
class Claim:
    """Something that needs a key."""

    earlier: Sequence[Sequence[str]]  # keys that it may have had, the strongest evidence first
    seed: str  # makes a new key, the same on every machine


def settle_keys(claims: Sequence[Claim], retired: Iterable[str] = ()) -> list[str]:
    """One key for each claim, all different. No new key is one of `retired`."""
    keys: dict[int, str] = {}
    taken: set[str] = set()
    for rank in range(max((len(claim.earlier) for claim in claims), default=0)):
        for index, claim in enumerate(claims):
            free = [key for key in claim.earlier[rank] if key not in taken]
            if free and index not in keys:
                keys[index] = free[0]
                taken.add(free[0])

    taken.update(retired)
    for index, claim in enumerate(claims):
        if index not in keys:
            key = digest(claim.seed)[:16]
            while key in taken:
                key = digest(key, index)[:16]
            keys[index] = key
            taken.add(key)

    return [keys[index] for index in range(len(claims))]


def keys_of_files(groups: Sequence[Sequence[File]], seen: Mapping[File, str]) -> list[str]:
    """A key for each group of files, given the keys of the files that were seen before."""
    present = {file.path for files in groups for file in files}
    known: dict[tuple[object, ...], list[str]] = defaultdict(list)
    for file, key in sorted(seen.items()):
        for rank, clue in enumerate(_clues(file)):
            if rank < _FIRM_CLUES or file.path not in present:
                known[rank, clue].append(key)

    def earlier(files: Sequence[File]) -> list[list[str]]:
        by_rank = enumerate(zip(*map(_clues, files), strict=True))
        found = [[known.get((rank, clue), []) for clue in clues] for rank, clues in by_rank]
        return [
            [key for keys in own if rank < _FIRM_CLUES or len(keys) <= 2 for key in keys]
            for rank, own in enumerate(found)
        ]

    claims = [Claim(earlier(files), seed=files[0].digest) for files in groups]
    return settle_keys(claims, retired=seen.values())


def _clues(file: File) -> tuple[object, ...]:
    """Unchanged, moved, edited; then converted to another format, in its folder or elsewhere."""
    stem = posixpath.splitext(nfc(file.path).casefold())[0]
    name, seconds = posixpath.basename(stem), round(file.duration_ms / 1000)
    deposit = deposit_of(file.path)  # an upload never takes the key of another collection's file
    return file[:2], (deposit, file.digest), file.path, stem, (deposit, name, seconds)
