"""What a rule is."""

from collections.abc import Callable
from dataclasses import dataclass

from corpus.pipeline.tiers.candidates import Candidate

Test = Callable[[Candidate], bool]


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    points: int
    reason: str
    applies: Test
    needs_review: bool  # such a tier is accepted only by a person


class RuleSet(list[Rule]):
    """The rules of one module. Use it as a decorator to add one."""

    def __call__(
        self, points: int, reason: str, needs_review: bool = False
    ) -> Callable[[Test], Test]:
        def register(test: Test) -> Test:
            self.append(Rule(test.__name__, points, reason, test, needs_review))
            return test

        return register
