"""Keys that things get at first sight and keep when they move, are renamed or are edited."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from corpus.pipeline.digests import digest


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


def keys_of_files(
    groups: Sequence[Sequence[tuple[str, str]]], seen: Iterable[tuple[str, str, str]]
) -> list[str]:
    """Keys for groups of (path, digest), given the (path, digest, key) of files seen before."""
    by_path: dict[str, list[str]] = {}
    by_digest: dict[str, list[str]] = {}
    unchanged: dict[tuple[str, str], list[str]] = {}
    for path, content, key in sorted(seen):
        by_path[path] = unchanged[path, content] = [key]
        by_digest.setdefault(content, []).append(key)

    claims = [
        Claim(
            earlier=[
                [key for file in files for key in unchanged.get(file, ())],
                [key for _, content in files for key in by_digest.get(content, ())],
                [key for path, _ in files for key in by_path.get(path, ())],
            ],
            seed=files[0][1],
        )
        for files in groups
    ]
    return settle_keys(claims, retired=(keys[0] for keys in by_path.values()))
