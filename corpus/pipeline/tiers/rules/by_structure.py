"""Rules on where a tier stands among the others of its file and collection."""

import re

from corpus.pipeline.tiers.candidates import Candidate
from corpus.pipeline.tiers.name_words import Role
from corpus.pipeline.tiers.rules import rule
from corpus.pipeline.tiers.rules.by_content import running_text, speech_rate
from corpus.pipeline.tiers.rules.by_name import named_text, named_transcription, typed_transcription
from corpus.pipeline.tiers.same_speech import divides, same_speech, same_words
from corpus.pipeline.tiers.timing import FEW

# Speakers' codes: `A`, `S2`, `MOT`, and the end of `Speaker 2` or `SpeakerB`.
_CODE = re.compile(r"(?:(?<![A-Z])[A-Z]{1,3}\d*|\d+)$")


def _named_as_speech(tier: Candidate) -> bool:
    return named_transcription(tier) or named_text(tier)


def _holds_sentences(tier: Candidate) -> bool:
    return tier.may_be_speech and not tier.word_sized


@rule(points=-30, reason="It cuts speech into single words", needs_review=True)
def single_words(tier: Candidate) -> bool:
    """A word list, whose words are said one by one, does not."""
    profile = tier.profile
    if not tier.word_sized:
        return False
    if profile.pieces_per_utterance >= 1.5:
        return True
    if profile.timing.adjoining >= 0.5 and profile.speech_ms < 800 * profile.utterances:
        return True
    return any(_holds_sentences(other) and divides(tier, other) for other in tier.beside)


@rule(points=-40, reason="It cuts words into smaller parts")
def parts_of_words(tier: Candidate) -> bool:
    parent = tier.parent
    if parent is None or not (parent.is_prose and parent.word_sized):
        return False
    return tier.profile.subdivides and tier.profile.count > parent.profile.count


@rule(points=5, reason="It is the first tier with text over its times")
def heads_its_chain(tier: Candidate) -> bool:
    return tier.is_prose and not depends_on_text(tier)


@rule(points=-15, reason="It depends on another tier that holds the text")
def depends_on_text(tier: Candidate) -> bool:
    return any(
        above.may_be_speech and tier.against(above).within >= 50 for above in tier.ancestors()
    )


@rule(points=-25, reason="It depends on a tier of gestures, notes or other coding")
def depends_on_coding(tier: Candidate) -> bool:
    return not named_transcription(tier) and any(
        above.profile.controlled or above.named(Role.CODING, Role.NOTE)
        for above in tier.ancestors()
    )


@rule(points=-35, reason="It fills only some of the annotations that a sibling fills, as notes do")
def sparser_than_sibling(tier: Candidate) -> bool:
    if tier.parent is None or _named_as_speech(tier):
        return False

    return any(
        other.may_be_speech
        and not other.language
        and tier.person == other.person
        and tier.against(other).matched >= 80
        and other.profile.utterances >= 2 * tier.profile.utterances
        for other in tier.parent.children
    )


@rule(points=10, reason="Other tiers analyse or translate it")
def analysed(tier: Candidate) -> bool:
    return running_text(tier) and any(
        child.profile.count and (child.profile.subdivides or child.named(Role.TRANSLATION))
        for child in tier.children
    )


@rule(points=15, reason="It is the only text of a very short file")
def only_text(tier: Candidate) -> bool:
    """A few annotations cannot show what the other rules on content look for."""
    if tier.wording.sampled > FEW:
        return False
    if not (named_transcription(tier) or tier.name.roles == {Role.NEUTRAL}):
        return False

    others = [other for other in tier.file if other is not tier]
    if any(other.profile.count or named_transcription(other) for other in others):
        return False
    return tier.may_be_speech and not (tier.foreign or single_words(tier))


@rule(points=10, reason="It is short, but another speaker's tier of that kind holds sentences")
def like_another_speakers(tier: Candidate) -> bool:
    if not (tier.word_sized and tier.may_be_speech):
        return False

    talkers = [other for other in tier.file if _holds_sentences(other)]
    if tier.name.speaker:
        return any(other.name.stem == tier.name.stem for other in talkers)

    # Labels lie over the speech that they describe. A listener murmurs, or waits for a turn.
    if tier.wording.murmurs < 0.3 and any(tier.against(other).within >= 50 for other in talkers):
        return False
    if tier.person and any(other.person == tier.person for other in talkers):
        return False
    return any(_are_fellow_speakers(tier, other) for other in talkers)


def _are_fellow_speakers(one: Candidate, other: Candidate) -> bool:
    if one.parent or other.parent or one.name.entries or other.name.entries:
        return False
    if one.profile.linguistic_type != other.profile.linguistic_type:
        return False
    if one.person and other.person:
        return True
    return _CODE.sub("@", one.profile.name) == _CODE.sub("@", other.profile.name)


@rule(points=-20, reason="It holds single words, in a file whose speech is in sentences")
def labels_among_sentences(tier: Candidate) -> bool:
    if not (tier.word_sized and tier.is_prose) or named_transcription(tier) or single_words(tier):
        return False
    return not like_another_speakers(tier) and any(
        _holds_sentences(other) and tier.person in ("", other.person) for other in tier.file
    )


@rule(points=-40, reason="It is in a contact language, beside a tier that is not")
def contact_language_beside_own(tier: Candidate) -> bool:
    share = tier.wording.language_share
    if not tier.language and share < 0.12:
        return False

    # Without a plain contact language, the other tier must show next to none.
    limit = share * (0.6 if tier.language else 0.3)
    return any(
        other.may_be_speech
        and other.wording.language_share < limit
        and (tier.word_sized or not other.word_sized or other.profile.pieces_per_utterance >= 1.5)
        and (_named_as_speech(other) or not named_transcription(tier))
        and not other.named(Role.LANGUAGE, Role.MORPHEME, Role.AMBIGUOUS)
        and beside.within >= 50
        and same_speech(tier, other)
        and not _spells_or_analyses(other, tier)
        for other, beside in tier.beside.items()
    )


def _spells_or_analyses(other: Candidate, tier: Candidate) -> bool:
    is_phonetic = other.named(Role.PHONETIC) or other.wording.ipa >= 0.03
    if is_phonetic and same_words(tier, other):
        return True
    if tier not in other.ancestors():
        return False

    # A few unexplained words under a text do not show that the text is their translation.
    is_slight = other.wording.sampled_words < 20 and not _named_as_speech(other)
    return is_slight or other.word_sized or same_words(tier, other)


@rule(points=-20, reason="It is in a contact language, unlike most of the collection's speech")
def contact_language_in_collection(tier: Candidate) -> bool:
    return tier.foreign


@rule(points=-15, reason="It is in a contact language, and the transcription seems to be missing")
def transcription_missing(tier: Candidate) -> bool:
    """Files are often translated first and transcribed later, or never."""
    if not tier.language or tier.foreign or _named_as_speech(tier) or depends_on_text(tier):
        return False
    if tier.parent:
        return True

    named = [other for other in tier.file if named_transcription(other)]
    return bool(named) and not any(other.profile.utterances for other in named)


@rule(points=-15, reason="It is in a contact language, and nothing shows that it is speech")
def unexplained_contact_language(tier: Candidate) -> bool:
    """No name, speaker or hesitation tells it from a translation whose original was never typed."""
    if not tier.language or tier.foreign or tier.wording.sampled <= FEW or tier.parent:
        return False
    if tier.person or tier.name.rest.strip("0123456789 ") or tier.name.roles != {Role.NEUTRAL}:
        return False

    is_explained = typed_transcription(tier) or analysed(tier) or transcription_missing(tier)
    return tier.wording.murmurs < 0.01 and not is_explained


@rule(points=-20, reason="It runs alongside a tier that is named as the transcription")
def beside_named_transcription(tier: Candidate) -> bool:
    return not _named_as_speech(tier) and any(
        beside.within >= 60
        and named_transcription(other)
        and running_text(other)
        and tier.person in ("", other.person)
        and not _respells(other, tier)
        for other, beside in tier.beside.items()
    )


def _respells(other: Candidate, tier: Candidate) -> bool:
    differs = other.wording.script != tier.wording.script or other.named(Role.PHONETIC)
    return differs and same_words(tier, other)


@rule(
    points=-20,
    reason="Its sentences lie on top of another tier's speech, as notes do",
    needs_review=True,
)
def over_other_speech(tier: Candidate) -> bool:
    """People overlap with a word or two, and seldom with sentence after sentence."""
    if tier.wording.words_per_annotation < 3 or tier.parent:
        return False
    if named_transcription(tier) or (named_text(tier) and (tier.person or tier.name.rest)):
        return False

    return any(
        beside.within >= 70
        and _holds_sentences(other)
        and speech_rate(other)
        and other.profile.speech_ms > 2 * tier.profile.speech_ms
        and other.profile.utterances > tier.profile.utterances
        for other, beside in tier.beside.items()
    )
