"""What a check is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

Evidence = TypeVar("Evidence")


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    label: str
    explanation: str
    points: int


class CheckSet(Generic[Evidence]):
    """The checks on one kind of evidence. Use it as a decorator to add one."""

    def __init__(self) -> None:
        self.checks: list[Check] = []
        self._tests: list[tuple[str, Callable[[Evidence], bool]]] = []

    def __call__(
        self, points: int, label: str, explanation: str
    ) -> Callable[[Callable[[Evidence], bool]], Callable[[Evidence], bool]]:
        def register(test: Callable[[Evidence], bool]) -> Callable[[Evidence], bool]:
            self.checks.append(Check(test.__name__, label, explanation, points))
            self._tests.append((test.__name__, test))
            return test

        return register

    def fired(self, evidence: Evidence) -> tuple[str, ...]:
        return tuple([name for name, test in self._tests if test(evidence)])
