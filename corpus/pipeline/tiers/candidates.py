"""A tier as the rules see it: its profile, its name as read, and its place among its siblings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from corpus.pipeline.text import fold
from corpus.pipeline.tiers.name_words import Role
from corpus.pipeline.tiers.names import TierName, person, read_name
from corpus.pipeline.tiers.profile import TierProfile
from corpus.pipeline.tiers.timing import FEW, Companion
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
    is_prose: bool  # free text in some language: no numbers, labels or glosses
    word_sized: bool
    may_be_speech: bool  # prose that neither its name nor its type calls something else
    file: list["Candidate"]  # all the tiers of its file
    parent: "Candidate | None" = None
    children: list["Candidate"] = field(default_factory=list)
    beside: dict["Candidate", Companion] = field(default_factory=dict)
    # Set once the whole collection has been seen.
    foreign: bool = False  # in a contact language, though the collection's speech is not
    writing_system: str = ""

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
    tiers: list[Candidate] = []
    for profile in profiles:
        tiers.append(_candidate(tiers, profile, ignored))
    by_name = {tier.profile.name: tier for tier in tiers}
    by_timeline = defaultdict(list)
    for tier in tiers:
        by_timeline[tier.profile.timing.timeline].append(tier)

    for tier in tiers:
        tier.beside = {
            other: companion
            for companion in tier.profile.timing.companions
            for other in by_timeline[companion.timeline]
            if other is not tier
        }
        tier.parent = by_name.get(tier.profile.parent)
        if tier.parent:
            tier.parent.children.append(tier)

    # PARTICIPANT is typed anew for each tier, with or without its accents and capitals.
    spellings: dict[str, str] = {}
    for tier in tiers:
        typed = tier.person or next(
            (above.person for above in tier.ancestors() if above.person), ""
        )
        tier.person = spellings.setdefault(fold(typed), typed)
    return tiers


def _candidate(file: list[Candidate], profile: TierProfile, ignored: tuple[str, ...]) -> Candidate:
    wording = profile.wording
    name = read_name(profile.name, profile.participant, bool(profile.parent), ignored)
    # Types are often called `UtteranceType` or the like.
    type_roles = read_name(profile.linguistic_type, "", True, (*ignored, "type")).roles

    is_prose = profile.utterances > 0 and not (
        profile.controlled
        or is_numbering(wording)
        or is_glossing(wording)
        or is_captions(wording, name)
        or is_letters(wording, name)
        or is_repetitive(wording, name)
    )
    roles = name.roles if Role.TRANSCRIPTION in name.roles else name.roles | type_roles

    # A few words can look like any language by chance.
    is_plain = wording.language_share >= (0.16 if wording.sampled_words >= 50 else 0.2)
    return Candidate(
        index=len(file),
        profile=profile,
        wording=wording,
        name=name,
        type_roles=type_roles,
        person=person(profile.participant) or name.speaker,
        language=wording.language if is_plain else "",
        is_prose=is_prose,
        word_sized=wording.words_per_annotation < 1.5 * max(profile.pieces_per_utterance, 1),
        may_be_speech=is_prose and roles.isdisjoint(NOT_SPEECH),
        file=file,
    )


def is_numbering(wording: Wording) -> bool:
    return wording.numbered >= 0.7


def is_glossing(wording: Wording) -> bool:
    return wording.gloss_marks >= 0.2


def is_captions(wording: Wording, name: TierName) -> bool:
    if Role.TRANSCRIPTION in name.roles and Role.LABEL not in name.roles:
        return False
    return wording.captions + wording.numbered >= 0.7 and not is_numbering(wording)


def is_letters(wording: Wording, name: TierName) -> bool:
    if Role.TRANSCRIPTION in name.roles and wording.sampled <= FEW:
        return False
    return wording.letters_per_word < 1.5


def is_repetitive(wording: Wording, name: TierName) -> bool:
    if wording.sampled <= FEW or wording.murmurs >= 0.5:
        return False

    # A word list has each word three times.
    if Role.TRANSCRIPTION in name.roles:
        return wording.distinct == 1
    if wording.sampled_words >= 40 and wording.distinct_words < 0.15:
        return True
    return wording.distinct <= 0.4 * wording.sampled
