"""The rows for annotation files and their tiers."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import msgspec

from corpus.catalogue.recordings import Shelves
from corpus.catalogue.rulings import Rulings
from corpus.catalogue.survey import Annotated, Holding
from corpus.models import AnnotationFile, Tier
from corpus.pipeline.settings import Settings
from corpus.pipeline.tiers.choice import TierVerdict, judge_collection
from corpus.pipeline.tiers.drafted import is_drafted
from corpus.pipeline.tiers.likeness import layout_of, role_of, traits_of
from corpus.pipeline.tiers.profile import TierProfile

_EDITED = {"points": 0, "text": "A person rejected this tier, and it has been edited since"}


def judge(
    annotated: Sequence[Annotated], rulings: Rulings, settings: Settings
) -> dict[str, list[Tier]]:
    """Unsaved tiers, by their file's key."""
    collections = defaultdict(list)
    for one in annotated:
        collections[one.collection].append(one)

    tiers = {}
    for name, members in collections.items():
        profiles = {one.file.path: one.outline.tiers for one in members}
        decided = {one.file.path: _decided(one, rulings) for one in members}
        verdicts = judge_collection(profiles, settings.tiers_of(name), decided)

        for one in members:
            pairs = zip(one.outline.tiers, verdicts[one.file.path], strict=True)
            tiers[one.key] = [
                _tier(one, position, profile, verdict, rulings)
                for position, (profile, verdict) in enumerate(pairs)
            ]
            _set_layouts(f"{one.file.archive_id} {name}", tiers[one.key])
    return tiers


def settle_overrun(one: Annotated, tiers: Sequence[Tier], settings: Settings) -> None:
    """A note that runs past the end says nothing against a transcription that fits."""
    if one.pairing.state != "overrun" or not one.holding:
        return

    spoken = [tier.position for tier in tiers if tier.outcome != Tier.Outcome.REJECT]
    end_ms = max((one.outline.tiers[at].end_ms for at in spoken), default=one.outline.end_ms)
    overrun_ms = end_ms + one.pairing.candidates[0].origin_ms - one.holding.info.duration_ms
    if overrun_ms <= settings.pairing.max_overrun_ms:
        one.pairing = replace(one.pairing, state="paired")


def annotation_files(
    annotated: Sequence[Annotated], holdings: Sequence[Holding], shelves: Shelves
) -> dict[str, AnnotationFile]:
    keys = {holding.take.renditions[0]: holding.key for holding in holdings}
    return {
        one.key: AnnotationFile(
            file=one.file,
            key=one.key,
            digest=one.file.digest,
            links_digest=one.links_digest,
            collection=shelves.collections[one.collection],
            state=one.pairing.state,
            recording=shelves.recordings[one.holding.key] if one.holding else None,
            origin_ms=one.pairing.candidates[0].origin_ms if one.holding else 0,
            end_ms=one.outline.end_ms,
            proposal=msgspec.json.decode(msgspec.json.encode(one.proposal)),
            is_timing_decided=one.is_timing_decided,
            is_retimed=one.is_retimed,
            candidates=[
                {
                    "recording": keys[candidate.path],
                    "origin_ms": candidate.origin_ms,
                    "reasons": list(candidate.reasons),
                }
                for candidate in one.pairing.candidates
            ],
        )
        for one in annotated
    }


def _decided(one: Annotated, rulings: Rulings) -> dict[str, bool]:
    decisions = {tier.name: rulings.on_tier(one.key, tier) for tier in one.outline.tiers}
    return {name: found.verdict == "accept" for name, found in decisions.items() if found}


def _set_layouts(collection: str, tiers: Sequence[Tier]) -> None:
    roles = [role_of(tier.name, tier.label) for tier in tiers]
    filled = [role for role, tier in zip(roles, tiers, strict=True) if tier.annotations]
    for role, tier in zip(roles, tiers, strict=True):
        tier.layout = layout_of(collection, role, filled)


def _tier(
    one: Annotated, position: int, profile: TierProfile, verdict: TierVerdict, rulings: Rulings
) -> Tier:
    decision = rulings.on_tier(one.key, profile)
    marked = decision.detail["translation"] if decision and decision.detail else None
    is_marked = marked in ("", *(other.name for other in one.outline.tiers))
    tier = Tier(
        name=profile.name,
        position=position,
        digest=profile.digest,
        annotations=profile.count,
        speech_ms=profile.speech_ms,
        traits=list(traits_of(profile)),
        score=verdict.score,
        reasons=list(msgspec.to_builtins(verdict.reasons)),
        outcome=verdict.decision,
        is_decided=decision is not None,
        is_drafted=is_drafted(profile),
        label=verdict.speaker,
        translation=str(marked) if is_marked else verdict.translation,
        writing_system=verdict.writing_system,
    )
    if tier.outcome != Tier.Outcome.REJECT and rulings.rejected_before(one.key, profile):
        tier.outcome = Tier.Outcome.REVIEW
        tier.reasons.append(_EDITED)
    return tier
