"""Things put into groups, by a key or pair by pair."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)
V = TypeVar("V")


def grouped(pairs: Iterable[tuple[T, V]]) -> dict[T, list[V]]:
    groups: dict[T, list[V]] = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return dict(groups)


class Groups(Generic[T]):
    """A union-find whose members may lie at known offsets from each other, as clocks do."""

    def __init__(self) -> None:
        self._parents: dict[T, tuple[T, int]] = {}
        self._sizes: dict[T, int] = {}

    def join(self, one: T, other: T, offset: int = 0) -> None:
        """Put `other` at `offset` from `one`, unless they are in one group already."""
        leader, one_offset = self._climb(one)
        follower, other_offset = self._climb(other)
        if leader == follower:
            return

        offset += one_offset - other_offset
        if self._sizes.get(leader, 1) < self._sizes.get(follower, 1):
            leader, follower, offset = follower, leader, -offset

        self._parents[follower] = (leader, offset)
        self._sizes[leader] = self._sizes.get(leader, 1) + self._sizes.pop(follower, 1)

    def leader(self, member: T) -> T:
        return self._climb(member)[0]

    def offset(self, one: T, other: T) -> int | None:
        """Where `other` lies from `one`; None if they are in different groups."""
        leader, one_offset = self._climb(one)
        other_leader, other_offset = self._climb(other)
        return other_offset - one_offset if leader == other_leader else None

    def _climb(self, member: T) -> tuple[T, int]:
        total = 0
        while member in self._parents:
            member, offset = self._parents[member]
            total += offset
        return member, total
