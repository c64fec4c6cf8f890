"""A collection's terms, and how they combine with those of a recording."""

from dataclasses import dataclass

from corpus.pipeline.licences import BY_PERMISSION, stricter
from corpus.pipeline.metadata.access import STRICTEST_FIRST
from corpus.pipeline.normalising import DEFAULT_RULES


@dataclass(frozen=True)
class CollectionTerms:
    """All that a steward records which reaches a release."""

    permanent_id: str = ""
    steward: str = ""
    access: str = ""
    licence: str = ""
    permitted: tuple[str, ...] = ()
    permitted_on: str = ""
    notices: str = ""
    citation: str = ""
    text_rules: tuple[str, ...] = DEFAULT_RULES

    def access_of(self, own: str) -> str:
        return next(level for level in STRICTEST_FIRST if level in (own, self.access, "unknown"))

    def licence_of(self, own: str) -> str:
        return stricter(own, self.licence) or (BY_PERMISSION if self.permitted else "")
