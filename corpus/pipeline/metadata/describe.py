"""Combine all that is said about a recording into one description."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from corpus.pipeline.languages import LanguageClaim, resolve
from corpus.pipeline.metadata import cells, consent, precedence
from corpus.pipeline.metadata.access import (
    STRICTEST_FIRST,
    Access,
    parse_access,
    recognise_licence,
    strictest_licence,
)
from corpus.pipeline.metadata.domains import domain_of
from corpus.pipeline.metadata.file_index import folders_of
from corpus.pipeline.metadata.occasion import years_in
from corpus.pipeline.metadata.people import merged, person_key
from corpus.pipeline.metadata.placing import Placed, Placement
from corpus.pipeline.metadata.statement import Participant, Statement
from corpus.pipeline.text import MAX_NAME_LENGTH, nfc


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
    location: str
    year: str
    access: Access
    access_text: str
    licence: str
    participants: tuple[Participant, ...]
    is_consent: bool
    is_sign: bool
    origins: tuple[str, ...]
    snr: float | None
    c50: float | None

    def field_values(self) -> dict[str, str]:
        """As a sheet's cells, by the names in CORRECTABLE."""
        return {
            "collection": self.collection,
            "session": self.session,
            **cells.language_cells(self.languages),
            "genre": self.genre,
            "place": self.location,
            "year": self.year,
            "access": self.access_text,
            "licence": self.licence,
            "permanent_id": self.permanent_id,
            "steward": self.steward,
            **cells.participant_cells(self.participants),
            "is_consent": "yes" if self.is_consent else "",
            "snr": "" if self.snr is None else f"{self.snr:g}",
            "c50": "" if self.c50 is None else f"{self.c50:g}",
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
        self._unclear_dates = _unclear_dates(statements)
        self.everyone = {person for statement in statements for person in statement.participants}

        # The people of each lameta or SayMore project, by the project's folder and their labels.
        self._projects: dict[str, dict[str, Participant]] = {}
        for statement in statements:
            own, _, project, *_ = [*folders_of(nfc(statement.origin)), "", ""]
            if statement.origin.lower().endswith(".sprj"):
                self._projects.setdefault(own, {})
            elif statement.scope == "person":  # at PROJECT/People/NAME/NAME.person
                self._projects.setdefault(project, {}).update(
                    (person_key(label), person)
                    for person in statement.participants
                    for label in person.labels
                )

    def warnings(self) -> list[tuple[str, str]]:
        """A metadata file's path and a message, for each row or link that went astray."""
        return list(dict.fromkeys([*self._placement.warnings, *self._unclear_dates]))

    def session_of(self, path: str) -> str:
        """Equal for the files that metadata puts in one session, and "" if it does not say."""
        for source in precedence.ranked(self._placement.about([path])[0]):
            said = source.statement
            if said.session:
                owner = said.collection if said.scope == "row" else ""
                return f"{owner or said.origin}/{said.session}"
        return ""

    def project_people(self, path: str) -> Iterable[Participant]:
        """Those with a record in the file's lameta or SayMore project, in a session or not."""
        return self._project_of(path).values()

    def describe(self, paths: Sequence[str], corrections: Mapping[str, str]) -> Description:
        """`paths` are the recording's files, its main rendition first."""
        about = self._placement.about(paths)
        placed = [one for own in about for one in own]
        ranked = precedence.ranked(placed)
        correction = cells.statement_from(corrections, "")
        sources = [correction, *(one.statement for one in ranked)]

        # What a collection's own record says of it comes before what its sessions repeat.
        widest = sorted(sources, key=lambda one: (one.scope != "row", one.scope != "collection"))
        languages, is_default = self._languages(ranked, correction)
        genre = _first(one.genre for one in sources)
        access, access_text = self._access(about, correction)

        return Description(
            collection=_first(one.collection for one in widest)[:MAX_NAME_LENGTH],
            session=_first(one.session for one in sources),
            permanent_id=_first(one.permanent_id for one in widest),
            steward=_first(one.steward for one in widest),
            languages=languages,
            language_from_default=is_default,
            genre=genre,
            domain=domain_of(genre, self._terms.genres),
            location=_first(one.location for one in sources),
            year=_first(one.year for one in sources),
            access=access,
            access_text=access_text,
            licence=self._licence(sources),
            participants=self._participants(paths[0], ranked, corrections),
            is_consent=self._is_consent(paths, placed, correction),
            is_sign=_is_sign(languages, sources),
            origins=tuple(sorted({one.statement.origin for one in placed})),
            snr=next((one.snr for one in sources if one.snr is not None), None),
            c50=next((one.c50 for one in sources if one.c50 is not None), None),
        )

    def _languages(
        self, ranked: list[Placed], correction: Statement
    ) -> tuple[tuple[LanguageClaim, ...], bool]:
        """The claims, and whether they are the default."""
        if claims := precedence.languages(ranked, correction.languages):
            return claims, False

        # Metadata may still give a variety for the default language.
        default = Placed(self._defaults, place="/")
        claims = precedence.languages([*ranked, default], correction.languages)
        return claims, bool(claims)

    def _access(self, about: list[list[Placed]], correction: Statement) -> tuple[Access, str]:
        terms, is_stated = [], False
        for own in about:
            for one in own:
                said = [term for term in one.statement.access if not recognise_licence(term)]
                terms += said

                # An archive's open transcript does not open its recording; the user's row does.
                if said and one.is_sure and (own is about[0] or one.statement.scope == "row"):
                    is_stated = True

        if correction.access:
            terms = [*correction.access]
        elif not is_stated and self._defaults.access:
            terms = [*self._defaults.access, *terms]
        elif not is_stated:
            terms = [term for term in terms if self._level(term) in ("closed", "unmapped")]

        if not terms:
            return "unknown", ""

        strictest = min(terms, key=lambda term: STRICTEST_FIRST.index(self._level(term)))
        return self._level(strictest), strictest

    def _level(self, term: str) -> Access:
        return parse_access(self._terms.access.get(term, term)) or "unmapped"

    def _licence(self, sources: list[Statement]) -> str:
        archives = strictest_licence(term for one in sources for term in one.access)
        return _first([*(one.licence for one in sources), archives, self._defaults.licence])

    def _participants(
        self, path: str, ranked: list[Placed], corrections: Mapping[str, str]
    ) -> tuple[Participant, ...]:
        people = precedence.corrected(precedence.participants(ranked), corrections)

        known = self._project_of(path)
        keys = [person_key(person.name) for person in people]
        return merged([*people, *(known[key] for key in keys if key in known)])

    def _project_of(self, path: str) -> dict[str, Participant]:
        projects = (self._projects[one] for one in folders_of(nfc(path)) if one in self._projects)
        return next(projects, {})

    def _is_consent(
        self, paths: Sequence[str], placed: list[Placed], correction: Statement
    ) -> bool:
        if consent.in_people_folder(paths, self._projects, self._placement.index.folders):
            return True

        # The rest is a guess from names, which a person can overrule.
        if correction.is_consent is not None:
            return correction.is_consent
        if any(one.statement.is_consent for one in placed):
            return True
        if any(one.is_sure and one.statement.is_consent is False for one in placed):
            return False

        genres = [correction.genre, *(one.statement.genre for one in placed)]
        return consent.looks_like_consent(paths, genres)


def _first(values: Iterable[str]) -> str:
    return next(filter(None, values), "")


def _unclear_dates(statements: Sequence[Statement]) -> list[tuple[str, str]]:
    """The first in each sheet, since its other rows will be written likewise."""
    messages: dict[str, str] = {}
    for one in statements:
        if one.scope == "row" and one.year and not years_in(one.year):
            message = f"{one.place}: “{one.year[:40]}” shows no certain year. Give it four digits."
            messages.setdefault(one.origin, message)
    return list(messages.items())


def _is_sign(claims: Sequence[LanguageClaim], sources: list[Statement]) -> bool:
    for resolution in map(resolve, claims):
        meant = (resolution.language,) if resolution.language else resolution.candidates
        if meant and all(language.is_sign for language in meant):
            return True

    # A language that the user gives overrules the modality in the archive's record.
    by_user = any(one.languages for one in sources if one.scope == "row")
    return not by_user and any(one.is_sign for one in sources)
