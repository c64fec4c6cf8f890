"""Rules on what a tier and its linguistic type are called."""

from corpus.pipeline.tiers import drafted
from corpus.pipeline.tiers.candidates import NOT_SPEECH, Candidate
from corpus.pipeline.tiers.name_words import Role
from corpus.pipeline.tiers.names import role_of
from corpus.pipeline.tiers.rules import rule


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


@rule(points=-45, reason="Its name says gesture, metadata or other coding")
def named_coding(tier: Candidate) -> bool:
    return tier.named(Role.CODING)


@rule(points=-35, reason="Its name says morphemes or sounds")
def named_morpheme(tier: Candidate) -> bool:
    return tier.named(Role.MORPHEME)


@rule(points=-10, reason="Its name says words, references or labels")
def named_word_or_label(tier: Candidate) -> bool:
    return tier.named(Role.WORD, Role.LABEL)


@rule(points=-25, reason="It is named for a language that linguists translate into")
def named_contact_language(tier: Candidate) -> bool:
    if not tier.named(Role.LANGUAGE) or tier.named(Role.TRANSCRIPTION):
        return False

    # The `en` of "frase en mixteco" is no language code, as the text shows.
    only_codes = all(
        len(entry) < 3 for entry in tier.name.entries if role_of(entry) is Role.LANGUAGE
    )
    return not (only_codes and tier.wording.sampled_words >= 30 and not tier.language)


@rule(points=-25, reason="Its name may mean translation, and it is in a contact language")
def perhaps_named_translation(tier: Candidate) -> bool:
    return tier.named(Role.AMBIGUOUS) and bool(tier.language) and not named_transcription(tier)


@rule(points=10, reason="Its linguistic type says transcription")
def typed_transcription(tier: Candidate) -> bool:
    return Role.TRANSCRIPTION in tier.type_roles and tier.type_roles.isdisjoint(NOT_SPEECH)


@rule(points=-30, reason="Its linguistic type says translation, glosses, notes or coding")
def typed_otherwise(tier: Candidate) -> bool:
    return not tier.type_roles.isdisjoint(NOT_SPEECH) and not named_transcription(tier)


@rule(points=-200, reason="Its name says that a machine wrote it")
def named_machine_draft(tier: Candidate) -> bool:
    return drafted.is_machine_text(tier.profile)


@rule(points=0, reason="Its linguistic type says that a machine wrote it", needs_review=True)
def typed_machine_draft(tier: Candidate) -> bool:
    return drafted.was_machine_text(tier.profile)


@rule(points=30, reason="Its name says that a person corrected these drafts")
def named_corrected_draft(tier: Candidate) -> bool:
    return drafted.is_corrected(tier.profile)
