"""Combine all that is said about a recording into one description."""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from corpus.pipeline.languages import LanguageClaim, resolve
from corpus.pipeline.metadata import cells
from corpus.pipeline.metadata.access import (
    STRICTEST_FIRST,
    Access,
    parse_access,
    recognise_licence,
)
from corpus.pipeline.metadata.columns import CORRECTABLE
from corpus.pipeline.metadata.domains import domain_of
from corpus.pipeline.metadata.file_index import folders_of
from corpus.pipeline.metadata.people import merged, name_key
from corpus.pipeline.metadata.placing import Placed, Placement
from corpus.pipeline.metadata.statement import Participant, Statement
from corpus.pipeline.text import fold, nfc

__all__ = [
    "CORRECTABLE",
    "Defaults",
    "Describer",
    "Description",
    "LanguageClaim",
    "Participant",
    "Terms",
]

_CONSENT = re.compile(
    r"consent(?!rat)|einverstandnis|einwilligung|persetujuan|toestemming|согласие"
)


@dataclass(frozen=True)
class Defaults:
    """The user's flags. They fill empty fields only."""

    language: str = ""
    access: str = ""
    licence: str = ""


@dataclass(frozen=True)
class Terms:
    """An admin's tables, keyed by the text as written: to access levels, and to domains."""

    access: Mapping[str, str] = field(default_factory=dict)
    genres: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Description:
    collection: str
    session: str
    permanent_id: str
    steward: str
    languages: tuple[LanguageClaim, ...]
    language_from_default: bool
    genre: str
    domain: str
    access: Access
    access_text: str
    licence: str
    participants: tuple[Participant, ...]
    is_consent: bool
    is_sign: bool
    origins: tuple[str, ...]

    def field_values(self) -> dict[str, str]:
        """As a sheet's cells, by the names in CORRECTABLE."""
        return {
            "collection": self.collection,
            "session": self.session,
            **cells.language_cells(self.languages),
            "genre": self.genre,
            "access": self.access_text,
            "licence": self.licence,
            "permanent_id": self.permanent_id,
            "steward": self.steward,
            **cells.participant_cells(self.participants),
            "is_consent": "yes" if self.is_consent else "",
        }


class Describer:
    def __init__(
        self,
        statements: Iterable[Statement],
        paths: Sequence[str],
        unreadable: Sequence[str],
        defaults: Defaults,
        terms: Terms,
    ) -> None:
        statements = sorted(statements, key=lambda statement: statement.origin)
        self._placement = Placement(statements, paths, unreadable)
        self._defaults = cells.statement_from(vars(defaults), "")
        self._terms = terms

        # A person's file lies at PROJECT/People/NAME/NAME.person.
        self._people: dict[tuple[str, str], Participant] = {}
        self._projects: set[str] = set()
        for statement in statements:
            folders = [*folders_of(nfc(statement.origin)), "", ""]
            if statement.origin.lower().endswith(".sprj"):
                self._projects.add(folders[0])
            elif statement.scope == "person":
                self._projects.add(folders[2])
                for person in statement.participants:
                    self._people.update(
                        {(folders[2], name_key(one)): person for one in person.labels}
                    )

    def warnings(self) -> list[tuple[str, str]]:
        return list(dict.fromkeys(self._placement.warnings))

    def session_of(self, path: str) -> str:
        sources = _ranked(self._placement.about(path))
        source = next((one for one in sources if one.session), None)
        if source is None:
            return ""

        owner = source.collection if source.scope == "row" else ""
        return f"{owner or source.origin}/{source.session}"

    def describe(self, paths: Sequence[str], corrections: Mapping[str, str]) -> Description:
        """`paths` are the recording's files, its main rendition first."""
        about = [self._placement.about(path) for path in paths]
        placed = [one for own in about for one in own]
        correction = cells.statement_from(corrections, "")
        sources = [correction, *_ranked(placed)]

        # What a collection's own record says of it comes before what its sessions repeat.
        widest = sorted(sources, key=lambda one: (one.scope != "row", one.scope != "collection"))
        languages = _languages(sources)
        claims = languages or self._defaults.languages
        genre = _first(one.genre for one in sources)
        access, access_text = self._access(correction, about)

        return Description(
            collection=_first(one.collection for one in widest),
            session=_first(one.session for one in sources),
            permanent_id=_first(one.permanent_id for one in widest),
            steward=_first(one.steward for one in widest),
            languages=claims,
            language_from_default=bool(claims and not languages),
            genre=genre,
            domain=domain_of(genre, self._terms.genres),
            access=access,
            access_text=access_text,
            licence=self._licence(sources),
            participants=self._participants(sources, corrections, paths),
            is_consent=self._is_consent(correction, placed, paths),
            is_sign=_is_sign(claims, sources),
            origins=tuple(sorted({one.statement.origin for one in placed})),
        )

    def _level(self, term: str) -> Access:
        """A standard licence where an access value was expected gives everyone access."""
        level = parse_access(self._terms.access.get(term, term))
        return level or ("open" if recognise_licence(term) else "unmapped")

    def _access(self, correction: Statement, about: list[list[Placed]]) -> tuple[Access, str]:
        terms = list(correction.access)
        if not terms:
            # An archive's open transcript does not open its recording; the user's own row does.
            is_stated = any(
                one.is_sure
                and one.statement.access
                and (own is about[0] or one.statement.scope == "row")
                for own in about
                for one in own
            )
            terms = [term for own in about for one in own for term in one.statement.access]
            if not is_stated:
                restricting = [
                    term for term in terms if self._level(term) in ("closed", "unmapped")
                ]
                terms = [*self._defaults.access, *terms] if self._defaults.access else restricting

        if not terms:
            return "unknown", ""

        term = min(terms, key=lambda term: STRICTEST_FIRST.index(self._level(term)))
        return self._level(term), term

    def _licence(self, sources: list[Statement]) -> str:
        """The user's own or, of those that the archive names, the one with most conditions."""
        named = {recognise_licence(term) or "" for one in sources for term in one.access}
        strictest = max(
            sorted(named), key=lambda name: (name.count("-"), "BY" in name, len(name)), default=""
        )
        return _first([*(one.licence for one in sources), strictest, self._defaults.licence])

    def _participants(
        self, sources: list[Statement], corrections: Mapping[str, str], paths: Sequence[str]
    ) -> tuple[Participant, ...]:
        """Everyone stays listed, so that their names stay private, whoever is said to speak."""
        said = [person for source in sources[1:] for person in source.participants]
        rows = [one for one in sources[1:] if one.scope == "row"]
        if any(person.is_speaker for row in rows for person in row.participants):
            by_user = [person for row in rows for person in row.participants]
            said = [*by_user, *(replace(person, is_speaker=False) for person in said)]

        corrected = {column for column, text in corrections.items() if text.strip()}
        if "speakers" in corrected:
            taken = {name_key(label) for one in sources[0].participants for label in one.aliases}
            said = [
                replace(
                    one,
                    is_speaker=False,
                    aliases=tuple(a for a in one.aliases if name_key(a) not in taken),
                )
                for one in said
            ]
        if "credited" in corrected:
            said = [replace(person, credited=False) for person in said]
        if "channels" in corrected:
            said = [replace(person, channel=None) for person in said]

        people = [*sources[0].participants, *said]
        projects = [
            one for path in paths[:1] for one in folders_of(nfc(path)) if one in self._projects
        ]
        known = [
            self._people[key]
            for person in people
            for project in projects[:1]
            if (key := (project, name_key(person.name))) in self._people
        ]
        return merged([*people, *known])

    def _is_consent(
        self, correction: Statement, placed: list[Placed], paths: Sequence[str]
    ) -> bool:
        people = [
            posixpath.dirname(folder)
            for path in paths
            for folder in folders_of(nfc(path))
            if posixpath.basename(folder).lower() == "people"
        ]
        folders = self._placement.index.folders
        if any(
            one in self._projects or posixpath.join(one, "Sessions") in folders for one in people
        ):
            return True

        # The rest is a guess from names, which a person can overrule.
        if correction.is_consent is not None:
            return correction.is_consent
        if any(one.statement.is_consent for one in placed):
            return True
        if any(one.is_sure and one.statement.is_consent is False for one in placed):
            return False

        names = [*paths, correction.genre, *(one.statement.genre for one in placed)]
        return bool(people) or any(_CONSENT.search(fold(name)) for name in names)


def _first(values: Iterable[str]) -> str:
    return next(filter(None, values), "")


def _ranked(placed: list[Placed]) -> list[Statement]:
    """The sure statements: the user's before the archive's, and then the narrowest first."""

    def rank(one: Placed) -> tuple[bool, bool, int]:
        scope = one.statement.scope
        return scope != "row", scope == "collection", -one.place.count("/") - bool(one.place)

    sure = sorted((one for one in placed if one.is_sure), key=rank)
    return list({id(one.statement): one.statement for one in sure}.values())


def _languages(sources: list[Statement]) -> tuple[LanguageClaim, ...]:
    """The first source that names a language decides. A code or variety alone refines it."""
    claims: tuple[LanguageClaim, ...] = ()
    for source in reversed(sources):
        if len(source.languages) == len(claims) == 1 and not source.languages[0].name:
            claims = (_refined(claims[0], source.languages[0]),)
        elif any(one.name or one.iso639_3 or one.glottocode for one in source.languages):
            claims = source.languages
    return claims


def _refined(claim: LanguageClaim, change: LanguageClaim) -> LanguageClaim:
    if not (change.iso639_3 or change.glottocode):
        return replace(claim, variety=change.variety)

    # The depositor's name stays unless it means another language than the code does.
    named = replace(change, name=claim.name, variety=change.variety or claim.variety)
    return named if resolve(named).language else change


def _is_sign(claims: Sequence[LanguageClaim], sources: list[Statement]) -> bool:
    resolutions = [resolve(claim) for claim in claims]
    meant = [[one.language] if one.language else one.candidates for one in resolutions]
    if any(languages and all(one.is_sign for one in languages) for languages in meant):
        return True

    # A language that the user gives overrules the modality in the archive's record.
    by_user = any(one.languages for one in sources if one.scope == "row")
    return not by_user and any(one.is_sign for one in sources)
