"""The built-in rules. Each is points, a reason for the reviewer, and one small function."""

from collections.abc import Callable
from dataclasses import dataclass

from corpus.pipeline.tiers import candidates
from corpus.pipeline.tiers.candidates import NOT_SPEECH, Candidate
from corpus.pipeline.tiers.name_words import Role
from corpus.pipeline.tiers.same_speech import same_speech

Test = Callable[[Candidate], bool]


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    points: int
    reason: str
    applies: Test
    needs_review: bool  # such a tier is never accepted unless a person does it


RULES: list[Rule] = []


def rule(points: int, reason: str, needs_review: bool = False) -> Callable[[Test], Test]:
    def register(test: Test) -> Test:
        RULES.append(Rule(test.__name__, points, reason, test, needs_review))
        return test

    return register


@rule(points=50, reason="It holds text with times")
def has_text(tier: Candidate) -> bool:
    return tier.profile.utterances > 0


# What the tier and its type are called.


@rule(points=30, reason="Its name says transcription")
def named_transcription(tier: Candidate) -> bool:
    return tier.named(Role.TRANSCRIPTION) and not tier.named(*NOT_SPEECH, Role.MORPHEME)


@rule(points=10, reason="Its name says text, sentences or phonetic writing")
def named_text(tier: Candidate) -> bool:
    return tier.named(Role.TEXT, Role.PHONETIC) and not tier.named(
        *NOT_SPEECH, Role.TRANSCRIPTION, Role.LANGUAGE, Role.MORPHEME
    )


@rule(points=-70, reason="Its name says translation")
def named_translation(tier: Candidate) -> bool:
    return tier.named(Role.TRANSLATION)


@rule(points=-60, reason="Its name says glosses or grammar")
def named_gloss(tier: Candidate) -> bool:
    return tier.named(Role.GLOSS)


@rule(points=-60, reason="Its name says notes")
def named_note(tier: Candidate) -> bool:
    return tier.named(Role.NOTE)


@rule(points=-45, reason="Its name says gesture, prosody, metadata or other coding")
def named_coding(tier: Candidate) -> bool:
    return tier.named(Role.CODING)


@rule(points=-35, reason="Its name says morphemes or sounds")
def named_morpheme(tier: Candidate) -> bool:
    return tier.named(Role.MORPHEME)


@rule(points=-10, reason="Its name says words or reference numbers")
def named_word_or_reference(tier: Candidate) -> bool:
    return tier.named(Role.WORD, Role.REFERENCE)


@rule(points=-25, reason="It is named for a language that linguists translate into")
def named_contact_language(tier: Candidate) -> bool:
    return tier.named(Role.LANGUAGE) and not tier.named(Role.TRANSCRIPTION)


@rule(points=10, reason="Its linguistic type says transcription")
def typed_transcription(tier: Candidate) -> bool:
    return Role.TRANSCRIPTION in tier.type_roles and tier.type_roles.isdisjoint(NOT_SPEECH)


@rule(points=-30, reason="Its linguistic type says translation, glosses, notes or coding")
def typed_otherwise(tier: Candidate) -> bool:
    return not tier.type_roles.isdisjoint(NOT_SPEECH) and not named_transcription(tier)


# What it holds.


@rule(points=15, reason="It reads as running text")
def running_text(tier: Candidate) -> bool:
    return tier.is_prose and not tier.word_sized


@rule(points=10, reason="The text is about as long as its times allow for speech")
def speech_rate(tier: Candidate) -> bool:
    return tier.is_prose and 3 <= tier.wording.letters_per_second <= 30


@rule(points=-25, reason="There is far too little or too much text for its times")
def impossible_rate(tier: Candidate) -> bool:
    return not 1 <= tier.wording.letters_per_second <= 45


@rule(points=-70, reason="Most annotations are numbers, ids or dates")
def numbering(tier: Candidate) -> bool:
    return candidates.is_numbering(tier.wording)


@rule(points=-50, reason="The text is full of gloss marks such as 3SG or -PST")
def gloss_marks(tier: Candidate) -> bool:
    return candidates.is_glossing(tier.wording)


@rule(points=-40, reason="The same few values repeat")
def repetitive(tier: Candidate) -> bool:
    return candidates.is_repetitive(tier.profile)


@rule(points=-40, reason="It holds single letters or sounds")
def single_letters(tier: Candidate) -> bool:
    return candidates.is_letters(tier.wording) and not numbering(tier)


@rule(points=-50, reason="Its values come from a controlled vocabulary")
def controlled_vocabulary(tier: Candidate) -> bool:
    return tier.profile.controlled


@rule(points=-10, reason="Words are broken into morphemes")
def morpheme_breaks(tier: Candidate) -> bool:
    return tier.wording.morpheme_breaks >= 0.3


@rule(points=-25, reason="The text talks about speakers, grammar or the recording")
def remarks(tier: Candidate) -> bool:
    return tier.wording.remarks >= 0.06


@rule(points=-30, reason="It cuts speech into single words", needs_review=True)
def single_words(tier: Candidate) -> bool:
    """A word list, with pauses between its words, does not."""
    profile = tier.profile
    if not tier.word_sized:
        return False
    if profile.pieces_per_utterance >= 1.5:
        return True
    return profile.adjoining >= 0.5 and profile.speech_ms < 800 * profile.utterances


@rule(points=0, reason="Its times are evenly spaced, so nobody aligned them", needs_review=True)
def evenly_spaced(tier: Candidate) -> bool:
    return tier.profile.evenly_spaced


# Where it stands among the other tiers.


@rule(points=5, reason="It is the first tier with text over its times")
def heads_its_chain(tier: Candidate) -> bool:
    return tier.is_prose and not depends_on_text(tier)


@rule(points=-15, reason="It depends on another tier that holds the text")
def depends_on_text(tier: Candidate) -> bool:
    return any(
        above.may_be_speech and tier.against(above).within >= 50 for above in tier.ancestors()
    )


@rule(points=10, reason="Other tiers analyse or translate it")
def analysed(tier: Candidate) -> bool:
    return running_text(tier) and any(
        child.profile.count and (child.profile.subdivides or child.named(Role.TRANSLATION))
        for child in tier.children
    )


@rule(points=-40, reason="It is in a contact language, beside a tier that is not")
def contact_language_beside_own(tier: Candidate) -> bool:
    if not tier.language or named_transcription(tier):
        return False

    return any(
        other.may_be_speech
        and other.wording.language_share < 0.6 * tier.wording.language_share
        and not other.named(Role.LANGUAGE, Role.MORPHEME)
        and tier not in other.ancestors()
        and same_speech(tier, other)
        for other in tier.beside
    )


@rule(points=-20, reason="It is in a contact language, unlike most of the collection's speech")
def contact_language_in_collection(tier: Candidate) -> bool:
    return tier.foreign


@rule(points=-20, reason="It runs alongside a tier that is named as the transcription")
def beside_named_transcription(tier: Candidate) -> bool:
    if tier.named(Role.TRANSCRIPTION, Role.TEXT, Role.PHONETIC):
        return False

    return any(
        share.within >= 60
        and named_transcription(other)
        and running_text(other)
        and tier.person in ("", other.person)
        for other, share in tier.beside.items()
    )
