"""The marks by which Tiercel knows its own tiers of drafts when they come back in an archive."""

from corpus.pipeline.tiers.profile import TierProfile

MACHINE = "machine-draft"  # the name and the linguistic type of a tier of machine text
CORRECTED = "tx-from-draft"  # likewise, of the drafts that a person has corrected


def is_machine_text(tier: TierProfile) -> bool:
    return MACHINE in tier.name.lower()


def was_machine_text(tier: TierProfile) -> bool:
    """It has been renamed or copied in ELAN, and may have been corrected there."""
    return MACHINE in tier.linguistic_type.lower() and not is_machine_text(tier)


def is_corrected(tier: TierProfile) -> bool:
    return tier.name.lower().startswith(CORRECTED)


def is_drafted(tier: TierProfile) -> bool:
    """Whether its text began as a machine's."""
    marked = f"{tier.name} {tier.linguistic_type}".lower()
    return MACHINE in marked or CORRECTED in marked
