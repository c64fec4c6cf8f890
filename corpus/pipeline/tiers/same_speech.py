"""Tell two tiers of the same speech from the tiers of two speakers."""

from corpus.pipeline.tiers.candidates import Candidate


def same_speech(one: Candidate, other: Candidate) -> bool:
    forth, back = one.against(other), other.against(one)
    within = max(forth.within, back.within)
    if within and are_kin(one, other):
        return True
    if within < 50:
        return False
    if _original(one) == _original(other):
        return True

    # A listener's "mhm" lies within the other's turns, so sharing time is not enough.
    if one.person and other.person:
        in_step = min(forth.matched, back.matched) >= 90
        by_chance = one.profile.utterances < 3 and one.name.stem == other.name.stem
        return one.person == other.person or (in_step and not by_chance)

    return (
        max(forth.matched, back.matched) >= 60
        or min(forth.within, back.within) >= 70
        or divides(one, other)
        or divides(other, one)
    )


def _original(tier: Candidate) -> str:
    return tier.profile.copy_of or tier.profile.name


def are_kin(one: Candidate, other: Candidate) -> bool:
    return one in other.ancestors() or other in one.ancestors()


def divides(fine: Candidate, coarse: Candidate) -> bool:
    """Whether `fine` cuts the annotations of `coarse` into smaller ones."""
    return (
        fine.against(coarse).within >= 80
        and fine.profile.utterances > coarse.profile.utterances
        and 3 * fine.profile.speech_ms >= coarse.profile.speech_ms
    )


def same_words(one: Candidate, other: Candidate) -> bool:
    """Two spellings of a text have as many words in each annotation. A translation does not."""
    pairs = list(zip(one.wording.word_counts, other.wording.word_counts, strict=False))
    telling = [first == second for first, second in pairs if max(first, second) > 1]
    if len(telling) < 3:
        return bool(telling) and all(first == second for first, second in pairs)
    return sum(telling) >= 0.6 * len(telling)
