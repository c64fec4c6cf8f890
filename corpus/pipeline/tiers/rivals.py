"""Leave at most one tier accepted or queued for the same speech."""

from collections.abc import Mapping, Sequence

from corpus.pipeline.tiers.candidates import Candidate
from corpus.pipeline.tiers.conventions import Spelling, are_parallel
from corpus.pipeline.tiers.name_words import Role
from corpus.pipeline.tiers.rules.by_name import named_transcription
from corpus.pipeline.tiers.rules.by_structure import (
    contact_language_beside_own,
    depends_on_text,
    single_words,
)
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

    refused = [each for each in file if decided.get(each.tier.profile.name) is False]
    while waiting:
        best = _best(waiting, spelling, settings)
        waiting.remove(best)
        _doubt(best, waiting, spelling, settings)
        _doubt_runner_up(best, refused, settings)
        waiting = _displace(waiting, best.tier, "“{}” is the better tier", settings)
        kept.append(best.tier)

    if settings.review_from < settings.accept_from:
        _queue_last_resorts(undecided, kept, settings)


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
        if each.merit >= settings.accept_from
        and are_parallel(top.tier, each.tier)
        # A word-for-word gloss looks parallel too, so its script or name must vouch for it.
        and (
            each.tier.writing_system != top.tier.writing_system
            or named_transcription(each.tier)
            or (top.tier.named(Role.PHONETIC) and each.tier is top.tier.parent)
        )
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


def _doubt_runner_up(best: Scored, refused: list[Scored], settings: TierSettings) -> None:
    """What was wrong with the better tier, such as its times, may be wrong with this one."""
    for other in refused:
        if other.merit >= best.merit and same_speech(best.tier, other.tier):
            text = f"A person rejected “{other.tier.profile.name}” for the same speech"
            best.hold_under(settings.accept_from, text)


def _queue_last_resorts(tiers: list[Scored], kept: list[Candidate], settings: TierSettings) -> None:
    """Queue a rejected tier where speech would be lost unless a person looked at it."""
    rejected = [each for each in tiers if 0 < each.total < settings.review_from]
    word_tiers = [each for each in rejected if _is_only_text(each.tier)]

    for each in [*word_tiers, *rejected]:
        is_best_of_file = not kept and each.total >= settings.last_resort_from
        if not (is_best_of_file or each in word_tiers) or each.tier in kept:
            continue
        if not any(same_speech(each.tier, other) for other in kept):
            text = "No other tier transcribes this speech"
            each.add(Reason(settings.review_from - each.total, text))
            kept.append(each.tier)


def _is_only_text(tier: Candidate) -> bool:
    """Where a speaker's text exists only word by word, the words can be joined."""
    if not (tier.may_be_speech and tier.profile.pieces_per_utterance >= 1.5 and single_words(tier)):
        return False
    return not (
        tier.named(Role.MORPHEME) or depends_on_text(tier) or contact_language_beside_own(tier)
    )
