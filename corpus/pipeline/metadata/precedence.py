"""Whose word counts, for the fields that are more than one text: languages and participants."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from corpus.pipeline.languages import LanguageClaim, Resolution, resolve
from corpus.pipeline.metadata.cells import participant_cells, statement_from
from corpus.pipeline.metadata.people import merged, person_key
from corpus.pipeline.metadata.placing import Placed
from corpus.pipeline.metadata.statement import Participant

Claims = tuple[LanguageClaim, ...]


def ranked(placed: Sequence[Placed]) -> list[Placed]:
    """The sure statements: the user's before the archive's, and then the narrowest first."""

    def rank(one: Placed) -> tuple[bool, bool, int]:
        scope = one.statement.scope
        return scope != "row", scope == "collection", -one.place.count("/") - bool(one.place)

    return sorted((one for one in placed if one.is_sure), key=rank)


def languages(sources: Sequence[Placed], correction: Claims) -> Claims:
    """The first source that names a language decides. Rows for one place all count."""
    levels: dict[object, dict[Resolution, LanguageClaim]] = {}
    for source in sources:
        said = source.statement
        level = levels.setdefault(source.place if said.scope == "row" else id(said), {})
        for claim in said.languages:
            level.setdefault(resolve(claim), claim)

    claims: Claims = ()
    for own in [*(tuple(level.values()) for level in reversed(levels.values())), correction]:
        completed = [_completed(claim, claims) for claim in own]
        claims = tuple(filter(_says_something, completed)) or claims
    return claims


def _completed(claim: LanguageClaim, wider: Claims) -> LanguageClaim:
    """A name, code or variety on its own takes the rest from a wider source that agrees."""
    has_code = bool(claim.iso639_3 or claim.glottocode)
    if not claim.name and not has_code:
        return replace(wider[0], variety=claim.variety) if len(wider) == 1 else claim

    for other in wider:
        if not has_code and claim.name == other.name:
            return replace(other, variety=claim.variety or other.variety)

        # The depositor's name stays unless it means another language than the code does.
        is_open = len(wider) == 1 and not other.iso639_3
        if not claim.name and (is_open or claim.iso639_3 in ("", other.iso639_3)):
            named = replace(claim, name=other.name, variety=claim.variety or other.variety)
            if resolve(named).language:
                return named
    return claim


def _says_something(claim: LanguageClaim) -> bool:
    """The code for "undetermined" leaves room for a flag; that for "several" does not."""
    return resolve(claim) != Resolution(None) or "mul" in (claim.name, claim.iso639_3)


def participants(sources: Sequence[Placed]) -> tuple[Participant, ...]:
    """The first source that names a speaker says who speaks, and whose each label is."""
    people: tuple[Participant, ...] = ()
    for source in sources:
        people = _followed_by(people, source.statement.participants)
    return people


def corrected(people: Sequence[Participant], corrections: Mapping[str, str]) -> list[Participant]:
    """Whoever a correction leaves out stays listed, so that their name stays private."""
    cells = participant_cells(people)
    changes = {
        column: corrections[column] for column in cells if corrections.get(column, "").strip()
    }
    if not changes:
        return list(people)

    listed = [replace(one, is_speaker=False, credited=False, channel=None) for one in people]
    return list(_followed_by(statement_from(cells | changes, "").participants, listed))


def _followed_by(
    first: Sequence[Participant], later: Sequence[Participant]
) -> tuple[Participant, ...]:
    is_settled = any(person.is_speaker for person in first)
    taken = {person_key(alias) for person in first for alias in person.aliases}

    rest = [
        replace(
            person,
            aliases=tuple(alias for alias in person.aliases if person_key(alias) not in taken),
            is_speaker=person.is_speaker and not is_settled,
        )
        for person in later
    ]
    return merged([*first, *rest])
