"""The rules, in any module here. Each is points, a reason for the reviewer, and a function."""

from collections.abc import Callable
from dataclasses import dataclass

from corpus.pipeline.tiers.candidates import Candidate

Test = Callable[[Candidate], bool]


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    points: int
    reason: str
    test: Test
    needs_review: bool = False  # such a tier is accepted only by a person

    def __call__(self, tier: Candidate) -> bool:
        return self.test(tier)


def rule(points: int, reason: str, needs_review: bool = False) -> Callable[[Test], Rule]:
    return lambda test: Rule(test.__name__, points, reason, test, needs_review)
