"""Rules on what a tier holds."""

from corpus.pipeline.tiers import candidates
from corpus.pipeline.tiers.candidates import Candidate
from corpus.pipeline.tiers.rules import rule

_BRIEF_MS = 3_000  # a word or two may be given this long, with silence on both sides


def _rate_between(tier: Candidate, least: float, most: float) -> bool:
    is_brief = tier.profile.speech_ms <= _BRIEF_MS * tier.profile.utterances
    return (0 if is_brief else least) <= tier.wording.letters_per_second <= most


@rule(points=15, reason="It reads as running text")
def running_text(tier: Candidate) -> bool:
    return tier.is_prose and not tier.word_sized


@rule(points=10, reason="The text is about as long as its times allow for speech")
def speech_rate(tier: Candidate) -> bool:
    return tier.is_prose and _rate_between(tier, 2.5, 30)


@rule(points=-10, reason="Its sentences are rather slow or fast for speech")
def doubtful_rate(tier: Candidate) -> bool:
    return running_text(tier) and not speech_rate(tier) and not impossible_rate(tier)


@rule(points=-25, reason="There is far too little or too much text for its times")
def impossible_rate(tier: Candidate) -> bool:
    return not _rate_between(tier, 1, 45)


@rule(points=-70, reason="Most annotations are numbers, ids or dates")
def numbering(tier: Candidate) -> bool:
    return candidates.is_numbering(tier.wording)


@rule(points=-25, reason="Most annotations are numbered captions, such as “Unit 3”")
def captions(tier: Candidate) -> bool:
    return candidates.is_captions(tier.wording, tier.name)


@rule(points=-50, reason="The text is full of gloss marks such as 3SG or -PST")
def gloss_marks(tier: Candidate) -> bool:
    return candidates.is_glossing(tier.wording)


@rule(points=-40, reason="The same few values repeat")
def repetitive(tier: Candidate) -> bool:
    return candidates.is_repetitive(tier.wording, tier.name)


@rule(points=-40, reason="It holds single letters or sounds")
def single_letters(tier: Candidate) -> bool:
    return candidates.is_letters(tier.wording, tier.name) and not numbering(tier)


@rule(points=-50, reason="Its values come from a controlled vocabulary")
def controlled_vocabulary(tier: Candidate) -> bool:
    return tier.profile.controlled


@rule(points=-10, reason="Words are broken into morphemes")
def morpheme_breaks(tier: Candidate) -> bool:
    return tier.wording.morpheme_breaks >= 0.3


@rule(points=-25, reason="The text talks about speakers, grammar or the recording")
def remarks(tier: Candidate) -> bool:
    return tier.wording.remarks >= 0.06


@rule(points=-15, reason="The length of its text does not follow the length of its times")
def length_ignores_time(tier: Candidate) -> bool:
    return running_text(tier) and tier.wording.length_fit < 0.1


@rule(points=-25, reason="It holds single words in capitals, as codes and sign glosses are")
def capitals(tier: Candidate) -> bool:
    return tier.word_sized and tier.wording.capitals >= 0.8


@rule(points=0, reason="Its times are evenly spaced, so nobody aligned them", needs_review=True)
def evenly_spaced(tier: Candidate) -> bool:
    return tier.profile.timing.evenly_spaced
