"""Choosing a file's transcription tiers, for that file or for all with its layout."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from corpus.models import Tier
from corpus.pipeline.tiers.likeness import Traits, resemble
from review import decisions, queues
from review.models import Action


@dataclass(frozen=True)
class Choice:
    tiers: Collection[
        str
    ]  # the names of the transcriptions, which may leave out the one asked about
    translation: str | None  # None leaves it to the machine


def same_layout(tier: Tier) -> tuple[list[Tier], list[Tier]]:
    """The other doubtful tiers in its role: those with content like its own, and the rest."""
    others = queues.doubtful_tiers().filter(layout=tier.layout).exclude(pk=tier.pk)
    others = others.select_related("annotation_file__file", "annotation_file__recording")

    alike: list[Tier] = []
    different: list[Tier] = []
    for other in others.defer("annotation_file__file__facts").order_by("-speech_ms", "pk"):
        (alike if _resemble(tier, other) else different).append(other)
    return alike, different


def choose_tiers(action: Action, tier: Tier, choice: Choice, also: Iterable[Tier] = ()) -> None:
    """In each of the `also` tiers' files, the tiers in the same roles get the same verdicts."""
    siblings = list(tier.annotation_file.tiers.order_by("position"))
    chosen = [one for one in siblings if one.name in choice.tiers]
    translating = next((one for one in siblings if one.name == choice.translation), None)
    _decide(action, tier, chosen, choice.translation)

    for other in also:
        there = list(other.annotation_file.tiers.order_by("position"))
        found = [other if one == tier else _counterpart(one, other, there) for one in chosen]
        translation = choice.translation
        if translating:
            counterpart = _counterpart(translating, other, there)
            translation = counterpart.name if counterpart else None
        if all(found):
            _decide(action, other, [one for one in found if one], translation)


def _decide(action: Action, asked: Tier, chosen: list[Tier], translation: str | None) -> None:
    if asked not in chosen:
        decisions.decide_tier(action, asked, accept=False)

    translated = asked if asked in chosen else next(iter(chosen), None)
    for one in chosen:
        decisions.decide_tier(action, one, True, translation if one == translated else None)


def _counterpart(model: Tier, beside: Tier, tiers: list[Tier]) -> Tier | None:
    """The tier that is to `beside` what `model` is to the tier that the person looked at."""
    alike = [one for one in tiers if one.layout == model.layout and _resemble(model, one)]
    own = [one for one in alike if one.label == beside.label] or alike
    return own[0] if len(own) == 1 else None


def _resemble(one: Tier, other: Tier) -> bool:
    return resemble(Traits(*one.traits), Traits(*other.traits))
