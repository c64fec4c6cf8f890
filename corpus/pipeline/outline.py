"""What pairing and tier scoring need to know of an annotation file. It holds no transcript."""

from dataclasses import dataclass

from corpus.pipeline.annotations.model import Document, MediaLink
from corpus.pipeline.tiers.profile import TierProfile, profile_tiers


@dataclass(frozen=True, slots=True)
class Outline:
    links: tuple[MediaLink, ...]
    tiers: tuple[TierProfile, ...]

    @property
    def end_ms(self) -> int:
        return max((tier.end_ms for tier in self.tiers), default=0)


def outline(document: Document) -> Outline:
    return Outline(document.links, profile_tiers(document))
