"""Who speaks on each tier of a file."""

from collections import Counter
from collections.abc import Sequence

from corpus.pipeline.tiers.candidates import Candidate


def speakers(tiers: Sequence[Candidate], accepted: Sequence[Candidate]) -> list[str]:
    labels = [_label(tier) for tier in tiers]

    # A tier copied for a second speaker often keeps the first one's PARTICIPANT.
    for fallback in (_shown_by_name, _whole_name):
        uses = Counter(labels[tier.index] for tier in accepted)
        for tier in accepted:
            if uses[labels[tier.index]] > 1:
                labels[tier.index] = fallback(tier) or labels[tier.index]
    return labels


def _label(tier: Candidate) -> str:
    if tier.person:
        return tier.person

    # A dependent tier's own name says what it holds; the top of its chain says whose it is.
    top = [tier, *tier.ancestors()][-1]
    return _shown_by_name(top)


def _shown_by_name(tier: Candidate) -> str:
    name = tier.name
    if name.speaker or "@" in tier.profile.name:
        return name.speaker
    if not name.roles:
        return name.rest if any(map(str.isalnum, name.rest)) else ""

    # Beside a known word, only something short or capitalised is a name: `K-Spch`, `Ana text`.
    words = name.rest.split()
    is_name = 0 < len(words) <= 2 and words[0][0].isupper()
    return name.rest if is_name else ""


def _whole_name(tier: Candidate) -> str:
    return tier.profile.name
