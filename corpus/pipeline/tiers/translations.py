"""Find the tier that translates a transcription."""

from corpus.pipeline.tiers.candidates import Candidate
from corpus.pipeline.tiers.drafted import is_drafted
from corpus.pipeline.tiers.name_words import Role
from corpus.pipeline.tiers.same_speech import same_words


def translation_of(tier: Candidate, accepted: list[Candidate]) -> str:
    """The name of the tier that translates it, or an empty string."""
    near = {*tier.beside, *tier.children}
    options = [other for other in near if other not in accepted and _translates(other, tier)]
    if not options:
        return ""

    def fitness(other: Candidate) -> tuple[bool, bool, bool, bool, int, int]:
        return (
            other.person == tier.person,
            other.named(Role.TRANSLATION, Role.LANGUAGE),
            other.wording.morpheme_breaks < 0.3,
            "lit" not in other.name.stem,
            tier.against(other).within // 25,
            -other.index,
        )

    return max(options, key=fitness).profile.name


def _translates(other: Candidate, tier: Candidate) -> bool:
    if is_drafted(other.profile):
        return False
    if not other.is_prose or (other.word_sized and not tier.word_sized):
        return False
    if other.word_sized and other.profile.pieces_per_utterance >= 1.5:
        return False

    # A shared or wrongly attributed tier must at least follow this one's times.
    is_anothers = other.person and tier.person and other.person != tier.person
    if is_anothers and tier.against(other).matched < 80:
        return False
    if other.named(Role.NOTE, Role.CODING, Role.MORPHEME):
        return False
    if other.named(Role.TRANSLATION, Role.LANGUAGE) and not other.named(Role.TRANSCRIPTION):
        return True

    if other.named(Role.AMBIGUOUS) and other.parent is tier:
        return True

    differs = other.language != tier.language and not same_words(other, tier)
    is_foreign = bool(other.language) or Role.TRANSLATION in other.type_roles
    return differs and is_foreign and tier.against(other).matched >= 50
