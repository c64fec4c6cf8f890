"""The decisions that stand, as the catalogue needs to look them up."""

from collections import defaultdict
from collections.abc import Collection

from corpus.models import Decision
from corpus.pipeline.metadata.access import parse_access
from corpus.pipeline.tiers.profile import TierProfile

Kind = Decision.Kind

OF_ITS_OWN = "of its own"  # the verdict on a language that is none of those with its name


class Rulings:
    """Every standing decision but those on single segments."""

    def __init__(self, subjects: Collection[str] | None = None) -> None:
        self.last_id = 0
        self._latest: dict[tuple[str, str], dict[str, Decision]] = defaultdict(dict)
        self._tiers: dict[tuple[str, str], bool] = {}

        decisions = Decision.objects.exclude(kind=Kind.SEGMENT).order_by("pk")
        for decision in decisions if subjects is None else decisions.filter(subject__in=subjects):
            self.last_id = decision.pk
            self._latest[decision.kind, decision.subject][decision.name] = decision
            if decision.kind == Kind.TIER:
                self._tiers[decision.name, decision.digest] = decision.verdict == "accept"

    def by_name(self, kind: Kind, subject: object) -> dict[str, str]:
        """A subject's corrected fields or mapped terms. An empty verdict withdraws one."""
        decisions = self._latest.get((kind, str(subject)), {})
        return {name: decision.verdict for name, decision in decisions.items() if decision.verdict}

    def corrections(self, recording_key: str, restriction: str) -> dict[str, str]:
        """Opening a recording overrules the restriction that its author saw, never a later one."""
        values = self.by_name(Kind.FIELD, recording_key)
        is_seen = self.verdict(Kind.FIELD, recording_key, restriction, "access") is not None
        if restriction and not is_seen and parse_access(values.get("access", "")) != "closed":
            values.pop("access", None)
        return values

    def verdict(self, kind: Kind, subject: str, digest: str, name: str = "") -> str | None:
        """None if nobody has decided, or if what they judged has changed."""
        decision = self._latest.get((kind, subject), {}).get(name)
        return decision.verdict if decision and decision.digest == digest else None

    def on_tier(self, tier: TierProfile) -> bool | None:
        """A decision follows the tier's content into any file that holds it."""
        return self._tiers.get((tier.name, tier.digest))

    def rejected_before(self, file_key: str, tier: TierProfile) -> bool:
        """Whether a person rejected this tier when its content was different."""
        decision = self._latest.get((Kind.TIER, file_key), {}).get(tier.name)
        return bool(decision and decision.verdict == "reject" and self.on_tier(tier) is None)
