"""Add up the rules that apply to a tier."""

import re
from dataclasses import dataclass, field

from corpus.pipeline.discovery import by_name, declared, modules_in
from corpus.pipeline.tiers import rules
from corpus.pipeline.tiers.candidates import Candidate
from corpus.pipeline.tiers.rules import Rule
from corpus.pipeline.tiers.settings import NameRule, TierSettings

_HAS_TEXT = Rule("has_text", 50, "It holds text with times", lambda tier: True)

# In the order in which reasons are shown. A reviewer looks at the tier's name first.
_MODULES = sorted(modules_in(rules.__name__), key=lambda one: not one.__name__.endswith(".by_name"))
RULES = by_name([_HAS_TEXT, *declared(Rule, _MODULES)])


@dataclass(frozen=True, slots=True)
class Reason:
    points: int
    text: str


@dataclass(eq=False, slots=True)
class Scored:
    """A tier and the reasons found so far. Its score is always their sum, held to 0-100."""

    tier: Candidate
    reasons: list[Reason] = field(default_factory=list)
    total: int = 0
    merit: int = 0  # the total before any comparison with rivals

    @property
    def score(self) -> int:
        return max(0, min(100, self.total))

    def add(self, reason: Reason) -> None:
        self.reasons.append(reason)
        self.total += reason.points

    def hold_under(self, limit: int, text: str) -> None:
        if self.total >= limit:
            self.add(Reason(limit - 1 - self.total, text))


class Scorer:
    def __init__(self, settings: TierSettings) -> None:
        self._settings = settings
        self._rules = [
            (rule, Reason(settings.points.get(rule.name, rule.points), rule.reason))
            for rule in RULES.values()
        ]

    def __call__(self, tier: Candidate) -> Scored:
        scored = Scored(tier)
        profile = tier.profile
        if not profile.utterances:
            scored.add(Reason(0, _why_empty(tier)))
            return scored

        found = [(rule, reason) for rule, reason in self._rules if rule.test(tier)]
        for rule, reason in found:
            if not rule.needs_review or reason.points:
                scored.add(reason)
        for own in self._settings.rules:
            if _matches(own, tier):
                scored.add(Reason(own.points, own.reason))

        scored.merit = scored.total
        for rule, reason in found:
            if rule.needs_review:
                text = "A person must confirm such a tier" if reason.points else reason.text
                scored.hold_under(self._settings.accept_from, text)

        if profile.untimed:
            text = f"{profile.untimed} of its {profile.count} annotations have no times"
            scored.add(Reason(0, f"{text} and are left out"))
        return scored


def _why_empty(tier: Candidate) -> str:
    if not tier.profile.count:
        return "It is empty"
    if tier.profile.untimed:
        return "Its annotations are not tied to stretches of the recording"
    return "It holds only placeholders"


def _matches(rule: NameRule, tier: Candidate) -> bool:
    profile = tier.profile
    return all(
        re.search(pattern, value, re.IGNORECASE)
        for pattern, value in (
            (rule.name, profile.name),
            (rule.type, profile.linguistic_type),
            (rule.parent, profile.parent),
        )
    )
