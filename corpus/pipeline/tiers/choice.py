"""Choose, for each stretch of speech in a collection, the one tier that transcribes it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from corpus.pipeline.tiers.candidates import Candidate, candidates
from corpus.pipeline.tiers.conventions import Spelling, mark_foreign, mark_writing_systems
from corpus.pipeline.tiers.profile import TierProfile
from corpus.pipeline.tiers.rivals import settle_rivals
from corpus.pipeline.tiers.scoring import Reason, Scored, Scorer
from corpus.pipeline.tiers.settings import TierSettings
from corpus.pipeline.tiers.speakers import speakers
from corpus.pipeline.tiers.translations import translation_of

Decision = Literal["accept", "review", "reject"]


@dataclass(frozen=True, slots=True)
class TierVerdict:
    name: str
    speaker: str
    score: int  # the sum of the reasons' points, held to 0-100
    decision: Decision
    reasons: tuple[Reason, ...]
    translation: str  # the name of the tier that translates it; empty for a rejected tier
    writing_system: str


def judge_collection(
    files: Mapping[str, Sequence[TierProfile]],
    settings: TierSettings,
    decided: Mapping[str, Mapping[str, bool]] = {},
) -> dict[str, tuple[TierVerdict, ...]]:
    """A verdict for each tier of each file. `decided[path][tier]` is a person's, and stands."""
    tiers = {path: candidates(each, settings.ignored_words) for path, each in files.items()}
    mark_foreign(tiers.values())
    mark_writing_systems(tiers.values())

    score = Scorer(settings)
    scored = {path: [score(tier) for tier in file] for path, file in tiers.items()}
    spelling = Spelling(scored.values(), settings)

    verdicts = {}
    for path, file in scored.items():
        decisions = decided.get(path, {})
        settle_rivals(file, {}, spelling, settings)

        # A decided tier keeps the score that the person saw. The others are settled afresh.
        if decisions:
            fresh = [score(each.tier) for each in file]
            settle_rivals(fresh, decisions, spelling, settings)
            file = [
                seen if seen.tier.profile.name in decisions else new
                for seen, new in zip(file, fresh, strict=True)
            ]
        verdicts[path] = _verdicts(file, decisions, settings)
    return verdicts


def _verdicts(
    file: list[Scored], decided: Mapping[str, bool], settings: TierSettings
) -> tuple[TierVerdict, ...]:
    decisions = [_decision(each, decided, settings) for each in file]
    accepted: list[Candidate] = [
        each.tier for each in file if decisions[each.tier.index] == "accept"
    ]
    labels = speakers([each.tier for each in file], accepted)

    return tuple(
        TierVerdict(
            name=each.tier.profile.name,
            speaker=label,
            score=each.score,
            decision=decision,
            reasons=tuple(each.reasons),
            translation="" if decision == "reject" else translation_of(each.tier, accepted),
            writing_system=each.tier.writing_system,
        )
        for each, decision, label in zip(file, decisions, labels, strict=True)
    )


def _decision(scored: Scored, decided: Mapping[str, bool], settings: TierSettings) -> Decision:
    by_person = decided.get(scored.tier.profile.name)
    if by_person is not None:
        return "accept" if by_person else "reject"

    if scored.score >= settings.accept_from:
        return "accept"
    return "review" if scored.score >= settings.review_from else "reject"
