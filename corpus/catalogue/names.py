"""Whose names must stay out of a release."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from corpus.catalogue.survey import Annotated, Holding
from corpus.models import Tier
from corpus.pipeline import languages
from corpus.pipeline.metadata.describe import Describer, Description
from corpus.pipeline.metadata.statement import Participant
from corpus.pipeline.privacy import is_full_name, is_personal_name
from corpus.pipeline.text import fold


@dataclass
class People:
    """Gathers the names that each collection's files and metadata mention."""

    _mentioned: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    _public: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    _languages: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def add_labels(self, collection: str, labels: Iterable[str]) -> None:
        self._mentioned[collection].update(labels)

    def add_participants(self, collection: str, participants: Iterable[Participant]) -> None:
        for person in participants:
            names = (person.name, *person.aliases)
            self._mentioned[collection].update(names)
            self._public[collection].update(map(fold, names if person.credited else ()))

    def add_description(self, collection: str, description: Description) -> None:
        self.add_participants(collection, description.participants)

        for claim in description.languages:
            self._public[collection].add(fold(claim.name))
            self._languages[collection].update(_meanings(claim))

    def private_in(self, collection: str) -> list[str]:
        """Tiers and their speakers are sometimes named for the language, by any of its names."""
        return sorted(
            name
            for name in self._mentioned[collection]
            if fold(name) not in self._public[collection]
            and is_personal_name(name)
            and self._languages[collection].isdisjoint(_meanings(languages.LanguageClaim(name)))
        )

    def private_everywhere(self) -> list[str]:
        """Only full names: a given name from one language is an ordinary word in another."""
        public = {name for names in self._public.values() for name in names}
        names = {name for own in self._mentioned.values() for name in own}
        return sorted(name for name in names if fold(name) not in public and is_full_name(name))


def gather_people(
    holdings: Sequence[Holding],
    annotated: Sequence[Annotated],
    tiers: Mapping[str, list[Tier]],
    describer: Describer,
) -> People:
    people = People()
    people.add_participants("", describer.everyone)
    for holding in holdings:
        people.add_description(holding.collection, holding.description)
        people.add_participants(holding.collection, describer.project_people(holding.paths[0]))

    for one in annotated:
        spoken = [tier for tier in tiers[one.key] if tier.outcome != Tier.Outcome.REJECT]
        people.add_labels(one.collection, (tier.label for tier in spoken))
        people.add_labels(one.collection, (tier.participant for tier in one.outline.tiers))
    return people


def _meanings(claim: languages.LanguageClaim) -> set[str]:
    resolution = languages.resolve(claim)
    return {one.code for one in (resolution.language, *resolution.candidates) if one}
