"""What a collection's files show together: the language of its speech, and how it is written."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from corpus.pipeline.tiers.candidates import Candidate
from corpus.pipeline.tiers.name_words import Role
from corpus.pipeline.tiers.rules.by_content import speech_rate
from corpus.pipeline.tiers.rules.by_structure import depends_on_coding, depends_on_text
from corpus.pipeline.tiers.same_speech import same_speech, same_words
from corpus.pipeline.tiers.scoring import Scored
from corpus.pipeline.tiers.settings import TierSettings

_IPA_FROM = 0.03  # share of letters
_ENOUGH_WORDS = 20  # to be sure that a text is in no contact language


def mark_foreign(files: Iterable[Sequence[Candidate]]) -> None:
    """Mark the tiers in a contact language, unless the collection's speech is in it too."""
    tiers = [tier for file in files for tier in file if tier.may_be_speech]
    heads = [
        tier
        for tier in tiers
        if speech_rate(tier)
        and not tier.named(Role.LANGUAGE, Role.MORPHEME)
        and not (depends_on_text(tier) or depends_on_coding(tier))
    ]

    speech: Counter[str] = Counter()
    for tier in heads:
        if tier.language or (tier.wording.sampled_words >= _ENOUGH_WORDS and not tier.word_sized):
            speech[tier.language] += tier.profile.speech_ms

    for tier in tiers:
        tier.foreign = bool(tier.language) and 2 * speech[""] > speech[tier.language]


def mark_writing_systems(files: Iterable[Sequence[Candidate]]) -> None:
    """Tiers of one name are judged together, so that a short file is named like the rest."""
    alike = defaultdict(list)
    for file in files:
        for tier in file:
            if tier.wording.script:
                alike[tier.name.stem, tier.wording.script].append(tier)

    for (_, script), tiers in alike.items():
        words = sum(tier.wording.sampled_words for tier in tiers)
        signs = sum(round(1000 * tier.wording.ipa) * tier.wording.sampled_words for tier in tiers)
        is_ipa = script == "Latn" and (
            signs >= 1000 * _IPA_FROM * words or "ipa" in tiers[0].name.entries
        )
        for tier in tiers:
            tier.writing_system = f"{script} (IPA)" if is_ipa else script


def are_parallel(one: Candidate, other: Candidate) -> bool:
    """Whether two tiers are the same speech in two spellings."""
    if not same_speech(one, other) or one.word_sized != other.word_sized:
        return False

    # Phonetic writing hides the words by which a contact language is known.
    is_phonetic = "IPA" in one.writing_system + other.writing_system
    if one.language != other.language and not is_phonetic:
        return False

    both_named = all(tier.named(Role.TRANSCRIPTION, Role.PHONETIC) for tier in (one, other))
    return both_named or same_words(one, other)


class Spelling:
    """The one way of writing that is preferred wherever a file offers several."""

    def __init__(self, files: Iterable[Sequence[Scored]], settings: TierSettings) -> None:
        self._by_system: Counter[str] = Counter()
        self._by_stem: Counter[str] = Counter()
        self._merit: Counter[str] = Counter()
        self.alternatives: set[str] = set()

        for file in files:
            good = [each for each in file if each.merit >= settings.accept_from]
            for each in good:
                tier = each.tier
                self._by_stem[tier.name.stem] += 1
                self._merit[tier.name.stem] += each.merit
                self.alternatives.update(
                    other.tier.writing_system
                    for other in good
                    if other.tier.writing_system != tier.writing_system
                    and are_parallel(tier, other.tier)
                )
            self._by_system.update({each.tier.writing_system for each in good})

        def fitness(system: str) -> tuple[int, bool, str]:
            return self._by_system[system], "IPA" not in system, system

        self.system = settings.writing_system or max(self.alternatives, key=fitness, default="")

    def preference(self, tier: Candidate) -> tuple[bool, bool, bool, int, int]:
        stem = tier.name.stem
        return (
            tier.writing_system == self.system,
            tier.wording.morpheme_breaks < 0.3,
            not tier.named(Role.PHONETIC),
            self._by_stem[stem],
            self._merit[stem],
        )
