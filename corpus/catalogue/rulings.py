"""The decisions that stand, as the catalogue needs to look them up."""

from collections import defaultdict
from collections.abc import Collection

from corpus.models import Decision
from corpus.pipeline.metadata.access import parse_access
from corpus.pipeline.tiers.likeness import Traits, resemble, traits_of
from corpus.pipeline.tiers.profile import TierProfile

Kind = Decision.Kind

OF_ITS_OWN = "of its own"  # the verdict on a language that is none of those with its name

_MOST_GROWTH = 1.5  # a tier with more annotations than this many times those judged is asked again


class Rulings:
    """Every standing decision but those on single segments."""

    def __init__(self, archive_id: int, subjects: Collection[str] | None = None) -> None:
        self.ids: list[int] = []
        self._latest: dict[tuple[str, str], dict[str, Decision]] = defaultdict(dict)
        self._tiers: dict[tuple[str, str], Decision] = {}

        decisions = Decision.binding(archive_id).exclude(kind__in=[Kind.SEGMENT, Kind.CHECK])
        for decision in decisions if subjects is None else decisions.filter(subject__in=subjects):
            self.ids.append(decision.pk)
            self._latest[decision.kind, decision.subject][decision.name] = decision
            if decision.kind == Kind.TIER:
                self._tiers[decision.name, decision.digest] = decision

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
        decision = self.latest(kind, subject, name)
        return decision.verdict if decision and decision.digest == digest else None

    def latest(self, kind: Kind, subject: str, name: str = "") -> Decision | None:
        """Whether or not what was judged has changed."""
        return self._latest.get((kind, subject), {}).get(name)

    def on_tier(self, file_key: str, tier: TierProfile) -> Decision | None:
        """It follows the tier's content into any file, and an accept outlives light edits."""
        if exact := self._tiers.get((tier.name, tier.digest)):
            return exact

        earlier = self._earlier(file_key, tier)
        if not (earlier and earlier.verdict == "accept" and earlier.detail):
            return None
        is_alike = resemble(Traits(*earlier.detail["traits"]), traits_of(tier))
        is_mostly_judged = tier.count <= _MOST_GROWTH * earlier.detail["annotations"]
        return earlier if is_alike and is_mostly_judged else None

    def rejected_before(self, file_key: str, tier: TierProfile) -> bool:
        """Whether a person rejected this tier when its content was different."""
        earlier = self._earlier(file_key, tier)
        return bool(earlier and earlier.verdict == "reject" and not self.on_tier(file_key, tier))

    def _earlier(self, file_key: str, tier: TierProfile) -> Decision | None:
        return self.latest(Kind.TIER, file_key, tier.name)
