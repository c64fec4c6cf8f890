"""Who speaks on each tier of a file."""

from collections.abc import Sequence

from corpus.pipeline.tiers.candidates import Candidate
from corpus.pipeline.tiers.name_words import Role
from corpus.pipeline.tiers.names import read_name
from corpus.pipeline.tiers.same_speech import are_kin


def speakers(tiers: Sequence[Candidate], accepted: Sequence[Candidate]) -> list[str]:
    labels = [_label(tier) for tier in tiers]

    # A tier copied for a second speaker often keeps the first one's PARTICIPANT.
    for tier in _sharing_a_label(accepted, labels):
        labels[tier.index] = _shown_by_name(tier) or labels[tier.index]

    # Nothing says that these are one person, so each is known by its tier.
    for tier in _sharing_a_label(accepted, labels):
        if labels[tier.index] != tier.person or not tier.person:
            labels[tier.index] = tier.profile.name
    return labels


def _sharing_a_label(accepted: Sequence[Candidate], labels: list[str]) -> list[Candidate]:
    return [
        tier
        for tier in accepted
        if any(
            other is not tier
            and labels[other.index] == labels[tier.index]
            and not are_kin(tier, other)
            for other in accepted
        )
    ]


def _label(tier: Candidate) -> str:
    if tier.person:
        return tier.person

    # A dependent tier's own name says what it holds; the top of its chain says whose it is.
    top = [tier, *tier.ancestors()][-1]
    if _names_its_language(top):
        return ""
    return _shown_by_name(top) or (_shown_by_name(tier) if tier.may_be_speech else "")


def _shown_by_name(tier: Candidate) -> str:
    name = tier.name
    if name.speaker or "@" in tier.profile.name:
        return name.speaker
    if name.roles <= {Role.AMBIGUOUS} and not name.entries:
        return name.rest if any(map(str.isalnum, name.rest)) else ""

    # Beside a known word, only something short or capitalised is a name: `K-Spch`, `Ana text`.
    words = name.rest.split()
    is_name = 0 < len(words) <= 2 and words[0][0].isupper()
    return name.rest if is_name else ""


def _names_its_language(tier: Candidate) -> bool:
    """`AYA` beside `ENG`, or `ev` beside `rus`: the file's tiers go by codes of languages."""
    code = tier.profile.name
    if not code.isalpha() or len(code) > 3:
        return False
    if code.islower():
        return True

    return any(
        len(other.profile.name) <= 3
        and other.profile.name.isupper() == code.isupper()
        and read_name(other.profile.name, "", True, ()).roles == {Role.LANGUAGE}
        and other.against(tier).matched >= 50
        for other in tier.file
    )
