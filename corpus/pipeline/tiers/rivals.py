"""Leave at most one tier accepted or queued for the same speech."""

from collections.abc import Mapping, Sequence

from corpus.pipeline.tiers.candidates import Candidate
from corpus.pipeline.tiers.conventions import Spelling, are_parallel
from corpus.pipeline.tiers.name_words import Role
from corpus.pipeline.tiers.rules import contact_language_beside_own, depends_on_text, single_words
from corpus.pipeline.tiers.same_speech import same_speech
from corpus.pipeline.tiers.scoring import Reason, Scored
from corpus.pipeline.tiers.settings import TierSettings


def settle_rivals(
    file: Sequence[Scored], decided: Mapping[str, bool], spelling: Spelling, settings: TierSettings
) -> None:
    """Add to each tier the reasons that come from comparing it with its rivals."""
    kept = [each.tier for each in file if decided.get(each.tier.profile.name)]
    undecided = [each for each in file if each.tier.profile.name not in decided]
    undecided.sort(key=lambda each: (-each.merit, each.tier.index))

    waiting = [each for each in undecided if each.total >= settings.review_from]
    for winner in kept:
        waiting = _displace(waiting, winner, "A person accepted “{}”", settings)

    while waiting:
        best = _best(waiting, spelling, settings)
        waiting.remove(best)
        _doubt(best, waiting, spelling, settings)
        waiting = _displace(waiting, best.tier, "“{}” is the better tier", settings)
        kept.append(best.tier)

    for each in undecided:
        if each.total < settings.review_from and _is_last_resort(each, kept, settings):
            text = "No other tier transcribes this speech"
            each.add(Reason(settings.review_from - each.total, text))
            kept.append(each.tier)


def _displace(
    waiting: list[Scored], winner: Candidate, text: str, settings: TierSettings
) -> list[Scored]:
    """Reject the winner's rivals, and return the other tiers."""
    for each in waiting:
        if same_speech(each.tier, winner):
            reason = f"{text.format(winner.profile.name)} for the same speech"
            each.hold_under(settings.review_from, reason)
    return [each for each in waiting if each.total >= settings.review_from]


def _best(waiting: list[Scored], spelling: Spelling, settings: TierSettings) -> Scored:
    """The highest tier or, if that has other spellings, the one that the collection uses."""
    top = waiting[0]
    spellings = [
        each
        for each in waiting[1:]
        if each.merit >= settings.accept_from and are_parallel(top.tier, each.tier)
    ]
    return max([top, *spellings], key=lambda each: spelling.preference(each.tier))


def _doubt(best: Scored, others: list[Scored], spelling: Spelling, settings: TierSettings) -> None:
    tier = best.tier
    for other in others:
        is_close = best.merit - other.merit < settings.clear_lead
        if is_close and same_speech(tier, other.tier) and not are_parallel(tier, other.tier):
            text = f"“{other.tier.profile.name}” scores about as well for the same speech"
            best.hold_under(settings.accept_from, text)

    if tier.writing_system in spelling.alternatives - {spelling.system}:
        text = f"It is written in {tier.writing_system}, and the collection in {spelling.system}"
        best.hold_under(settings.accept_from, text)


def _is_last_resort(scored: Scored, kept: list[Candidate], settings: TierSettings) -> bool:
    """Whether speech would be lost unless a person looked at this tier."""
    tier = scored.tier
    if not tier.profile.utterances or any(same_speech(tier, other) for other in kept):
        return False
    if settings.review_from == settings.accept_from:
        return False

    # Where a speaker's text exists only word by word, the words can be joined.
    if single_words(tier) and tier.may_be_speech and not tier.named(Role.MORPHEME):
        is_first = not depends_on_text(tier) and not contact_language_beside_own(tier)
        if is_first and tier.parent and scored.total > 0:
            return True
    return not kept and scored.total >= settings.last_resort_from
