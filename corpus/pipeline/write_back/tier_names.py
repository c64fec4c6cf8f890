"""Name another speaker's tiers by the pattern of the first one's."""

import re

_PART = re.compile(r"[^\W\d_]+|\d+|.", re.DOTALL)


def renamed(name: str, source: str, target: str) -> str:
    """What `name` becomes when `source` becomes `target`: `ft@A` is `ft@B` for `tx@A`, `tx@B`."""
    if name == source:
        return target

    before, old, new = _difference(source, target)
    if not old:
        return name + new if before else new + name

    parts = _PART.findall(name)
    places = [n for n in range(len(parts)) if parts[n : n + len(old)] == old]
    if not places:
        return f"{name}@{speaker_in(source, target)}"
    place = places[-1] if before else places[0]
    return "".join([*parts[:place], new, *parts[place + len(old) :]])


def speaker_in(source: str, target: str) -> str:
    """The speaker that a new tier's name shows."""
    if "@" in target:
        return target.rpartition("@")[2]
    return _difference(source, target)[2].strip(" _-.") or target


def _difference(source: str, target: str) -> tuple[int, list[str], str]:
    """How many parts the names begin with alike, and then what each has that the other lacks."""
    old, new = _PART.findall(source), _PART.findall(target)
    before = _alike(old, new)
    old, new = old[before:], new[before:]
    after = _alike(old[::-1], new[::-1])
    return before, old[: len(old) - after], "".join(new[: len(new) - after])


def _alike(one: list[str], other: list[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((place for place, (a, b) in pairs if a != b), min(len(one), len(other)))
