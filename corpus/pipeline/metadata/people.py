"""Who took part: which roles speak, and one entry for a person whom several sources name."""

import re
from collections.abc import Iterable
from dataclasses import replace

from corpus.pipeline.metadata.access import term_key
from corpus.pipeline.metadata.statement import Participant
from corpus.pipeline.privacy import is_personal_name

# From the role vocabularies of IMDI and OLAC. Any other role, or none, may be heard.
_SILENT_ROLES = re.compile(
    "annotator|collector|compiler|data inputter|depositor|developer|editor|filmer|illustrator"
    "|photographer|publisher|recorder|recordist|researcher|sponsor|transcriber|translator"
    "|(deputy )?collection steward"
)


def speaks(roles: str) -> bool:
    return not all(_SILENT_ROLES.fullmatch(term_key(role)) for role in re.split("[,;]", roles))


def person_key(name: str) -> str:
    """Accents stay, since two people's names may differ by a tone mark alone."""
    return " ".join(name.replace("_", " ").casefold().split())


def merged(people: Iterable[Participant]) -> tuple[Participant, ...]:
    """One entry a person, in order of first mention. An earlier entry's values come first."""
    found: list[Participant] = []
    places: dict[str, int] = {}

    for person in people:
        # Two people may share a code or a label, so one of the two sides must be a name.
        own_name = places.get(person_key(person.name))
        by_label = (
            place
            for key in map(person_key, person.labels)
            if (place := places.get(key)) is not None and person_key(found[place].name) == key
        )
        place = next(by_label, len(found)) if own_name is None else own_name

        if place == len(found):
            found.append(_joined(person, person))
        else:
            found[place] = _joined(found[place], person)

        for label in person.labels:
            places.setdefault(person_key(label), place)

    return tuple(found)


def _joined(first: Participant, second: Participant) -> Participant:
    # Someone entered under what proves to be a label ("S1") takes the name that it stands for.
    # Someone credited keeps the name that they chose.
    is_chosen = first.credited and is_personal_name(first.name)
    is_label = not is_chosen and person_key(first.name) in map(person_key, second.labels[1:])
    name, code = second.name if is_label else first.name, first.code or second.code

    aliases = {person_key(label): label for label in (*first.labels, *second.labels)}
    return replace(
        first,
        name=name,
        code=code,
        aliases=tuple(
            label
            for key, label in aliases.items()
            if key not in (person_key(name), person_key(code))
        ),
        is_speaker=first.is_speaker or second.is_speaker,
        credited=first.credited or second.credited,
        channel=second.channel if first.channel is None else first.channel,
    )
