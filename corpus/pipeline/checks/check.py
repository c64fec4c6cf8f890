"""What a check is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

Evidence = TypeVar("Evidence")


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    label: str
    explanation: str
    points: int


@dataclass(frozen=True, slots=True)
class Detector(Generic[Evidence]):
    """A check, with the function that says whether it fires."""

    check: Check
    test: Callable[[Evidence], bool]

    def __call__(self, evidence: Evidence) -> bool:
        return self.test(evidence)


def check(
    points: int, label: str, explanation: str
) -> Callable[[Callable[[Evidence], bool]], Detector[Evidence]]:
    return lambda test: Detector(Check(test.__name__, label, explanation, points), test)


def fired(detectors: Iterable[Detector[Evidence]], evidence: Evidence) -> tuple[str, ...]:
    return tuple([one.check.name for one in detectors if one.test(evidence)])
