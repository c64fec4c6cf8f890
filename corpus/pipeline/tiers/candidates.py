"""A tier as the rules see it: its profile, its name as read, and its place among its siblings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from corpus.pipeline.tiers.name_words import Role
from corpus.pipeline.tiers.names import TierName, person, read_name
from corpus.pipeline.tiers.profile import TierProfile
from corpus.pipeline.tiers.timing import Companion
from corpus.pipeline.tiers.wording import Wording

NOT_SPEECH = frozenset({Role.TRANSLATION, Role.GLOSS, Role.NOTE, Role.CODING})

_APART = Companion(-1, 0, 0)


@dataclass(eq=False, slots=True)
class Candidate:
    index: int  # its place in the file
    profile: TierProfile
    wording: Wording
    name: TierName
    type_roles: frozenset[Role]
    person: str  # the speaker, where the file says so outright
    language: str  # the contact language that it is plainly written in, if any
    words_per_piece: float
    is_prose: bool  # free text in some language: no numbers, labels or glosses
    parent: "Candidate | None" = None
    children: list["Candidate"] = field(default_factory=list)
    beside: dict["Candidate", Companion] = field(default_factory=dict)
    # Set once the whole collection has been seen.
    foreign: bool = False  # in a contact language, though the collection's speech is not
    writing_system: str = ""

    @property
    def word_sized(self) -> bool:
        return self.words_per_piece < 1.5

    @property
    def may_be_speech(self) -> bool:
        return self.is_prose and self.name.roles.isdisjoint(NOT_SPEECH)

    def named(self, *roles: Role) -> bool:
        return not self.name.roles.isdisjoint(roles)

    def against(self, other: "Candidate") -> Companion:
        return self.beside.get(other, _APART)

    def ancestors(self) -> Iterator["Candidate"]:
        tier = self.parent
        while tier:
            yield tier
            tier = tier.parent


def candidates(profiles: Sequence[TierProfile], ignored: tuple[str, ...]) -> list[Candidate]:
    """One file's tiers, linked to each other."""
    tiers = [_candidate(index, profile, ignored) for index, profile in enumerate(profiles)]
    by_name = {tier.profile.name: tier for tier in tiers}

    for tier in tiers:
        tier.beside = {tiers[each.tier]: each for each in tier.profile.companions}
        tier.parent = by_name.get(tier.profile.parent)
        if tier.parent:
            tier.parent.children.append(tier)

    for tier in tiers:
        if not tier.person:
            tier.person = next((above.person for above in tier.ancestors() if above.person), "")
    return tiers


def _candidate(index: int, profile: TierProfile, ignored: tuple[str, ...]) -> Candidate:
    wording = profile.wording
    name = read_name(profile.name, profile.participant, bool(profile.parent), ignored)
    return Candidate(
        index=index,
        profile=profile,
        wording=wording,
        name=name,
        type_roles=read_name(profile.linguistic_type, "", True, ignored).roles,
        person=person(profile.participant) or name.speaker,
        language=wording.language if wording.language_share >= 0.2 else "",
        words_per_piece=wording.words_per_annotation / max(profile.pieces_per_utterance, 1),
        is_prose=profile.utterances > 0
        and not (profile.controlled or is_numbering(wording) or is_glossing(wording))
        and not (is_repetitive(profile) or is_letters(wording)),
    )


def is_numbering(wording: Wording) -> bool:
    return wording.numbered >= 0.7


def is_glossing(wording: Wording) -> bool:
    return wording.gloss_marks >= 0.2


def is_letters(wording: Wording) -> bool:
    return wording.letters_per_word < 1.5


def is_repetitive(profile: TierProfile) -> bool:
    wording = profile.wording
    if wording.sampled_words >= 40 and wording.distinct_words < 0.15:
        return True
    return profile.utterances >= 6 and wording.distinct <= 0.4
