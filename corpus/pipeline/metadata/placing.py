"""Work out which files each statement is about, erring towards keeping material closed."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from corpus.pipeline.metadata.access import parse_access, recognise_licence
from corpus.pipeline.metadata.consent import looks_like_consent
from corpus.pipeline.metadata.file_index import FileIndex, Found, folders_of, stem_of
from corpus.pipeline.metadata.readers.sheet import SUFFIXES as SHEETS
from corpus.pipeline.metadata.statement import Scope, Statement
from corpus.pipeline.text import nfc

_FOLDER_RECORDS = (".session", ".sprj", ".person")


@dataclass(frozen=True)
class Placed:
    """A statement at a file, stem or folder."""

    statement: Statement
    place: str
    is_sure: bool = True  # if not, it can restrict and no more
    is_exact: bool = False  # it spells out the place's path
    yields_to: tuple[Scope, ...] = ()  # a guess, void where one of these names the file


class Placement:
    def __init__(
        self, statements: Sequence[Statement], paths: Sequence[str], unreadable: Iterable[str]
    ) -> None:
        self.index = FileIndex(paths)
        self.warnings: list[tuple[str, str]] = []
        self._at: dict[str, list[Placed]] = defaultdict(list)
        self._doubts: set[tuple[object, ...]] = set()
        self._linked: dict[str, set[str]] = defaultdict(set)  # places, by the record's path

        def of(scope: Scope) -> list[Statement]:
            return [statement for statement in statements if statement.scope == scope]

        records = {(one.origin, one.scope) for one in statements}
        self._records_in = Counter((_folder(origin), scope) for origin, scope in records)

        for row in of("row"):
            self._place_row(row)
        for session in of("session"):
            self._place_session(session)
        for record in of("file"):
            self._place_file(record)

        links = {nfc(one.origin): one.targets for one in of("collection")}
        for collection in of("collection"):
            self._place_collection(collection, links)
        for origin in sorted(unreadable):
            self._place_unreadable(origin)

    def about(self, paths: Sequence[str]) -> list[list[Placed]]:
        """What is said of each file of one recording, the narrowest place first."""
        paths = [nfc(path) for path in paths]
        found = [self._around(path) for path in paths]
        named = [
            [one for one in own if _names(one, path)]
            for path, own in zip(paths, found, strict=True)
        ]

        # A row about any of its files is about the recording, as is a record of its main file.
        shared = [
            one for own in named for one in own if own is named[0] or one.statement.scope == "row"
        ]
        return [list(_standing(*own, shared)) for own in zip(found, named, strict=True)]

    def _around(self, path: str) -> list[Placed]:
        places = dict.fromkeys((path, stem_of(path), *folders_of(path)))
        return [placed for place in places for placed in self._at.get(place, ())]

    def _place_row(self, row: Statement) -> None:
        if not row.targets:
            self._lose_row(row, "")

        for cell in row.targets:
            is_one = self.index.find(cell, row.origin) is not None
            for target in [cell] if is_one else filter(None, re.split(r"\s*[;|\n]\s*|, ", cell)):
                if found := self._find_for_row(row, target):
                    self._attach(row, target, found)
                else:
                    self._lose_row(row, target)

    def _find_for_row(self, row: Statement, target: str) -> Found | None:
        """The row's collection and session choose among namesakes."""
        found = self.index.find(target, row.origin)
        if found is None or found.is_sure:
            return found

        for folders in ((row.collection, row.session), (row.session,), (row.collection,)):
            if all(folders):
                narrower = self.index.find("/".join((*folders, target)), row.origin)
                if narrower and narrower.is_sure:
                    return narrower
        return found

    def _lose_row(self, row: Statement, target: str) -> None:
        """A restriction that finds no file may be a slip for any file that the sheet leaves out."""
        fault = f"names “{target}”, which matches no file" if target else "names no file"
        self.warnings.append((row.origin, f"{row.place} {fault}."))

        home = self.index.home(row.origin)
        if found := self.index.namesakes(target, home):
            self._doubt(row, found.places, yields_to=("row",))
        elif _restricts(row):
            folder = self.index.find(posixpath.dirname(target.replace("\\", "/")), row.origin)
            self._doubt(_lost(row), folder.places if folder else [home], yields_to=("row",))

    def _place_session(self, session: Statement) -> None:
        is_linked = self._follow_links(session)
        lists_recordings = any(map(_is_speech, session.targets))

        places: Sequence[str] = self._named_like(session.origin)
        if not (places or is_linked or lists_recordings):
            places = self._places_without_links(session)

        for place in places:
            self._linked[nfc(session.origin)].add(place)
            yields_to: tuple[Scope, ...] = ("session",) if session.targets else ()
            self._at[place].append(Placed(session, place, yields_to=yields_to))

        if not (places or is_linked) and (lists_recordings or not session.targets):
            self.warnings.append((session.origin, "No recording that it describes was found."))
            if _restricts(session):
                self._doubt(_lost(session), [_folder(session.origin)], ("row", "session"))

    def _places_without_links(self, session: Statement) -> Sequence[str]:
        """What bears the session's name, or else a plain folder that it has to itself."""
        folder = _folder(session.origin)
        found = self.index.namesakes(session.session, self.index.home(session.origin))
        if found and found.is_sure:
            return found.places

        if session.targets or self._records_in[folder, "session"] > 1:
            return []

        files = self.index.files(folder)
        return [folder] if {posixpath.dirname(path) for path in files} == {folder} else []

    def _place_file(self, record: Statement) -> None:
        is_linked = self._follow_links(record)
        is_sidecar = posixpath.splitext(posixpath.basename(record.origin))[0] in record.targets
        if is_sidecar or not any(map(_is_speech, record.targets)):
            return

        # The session's files that it does not list may be this one under another name.
        if places := self._named_like(record.origin):
            self._doubt(record, places, yields_to=("row", "session"))
        elif not is_linked and _restricts(record):
            self._doubt(_lost(record), [_folder(record.origin)], yields_to=("row", "session"))

    def _follow_links(self, record: Statement) -> bool:
        """Whether any link leads to a file. One found far away may be another session's."""
        home, is_linked = self.index.home(record.origin), False
        for link in record.targets:
            found = self.index.find(link, record.origin)
            if found and found.is_sure and (found.is_exact or home == _folder(record.origin)):
                self._attach(record, link, found)
            elif found := found or self.index.namesakes(link, home):
                self._attach(record, link, found, yields_to=("session",))
            elif elsewhere := self.index.namesakes(link, ""):
                self._doubt(record, elsewhere.places, yields_to=("session",))

            is_linked |= found is not None
        return is_linked

    def _named_like(self, origin: str) -> list[str]:
        """The record's own folder, or the files or folder beside it that share its name."""
        folder, stem = _folder(origin), posixpath.splitext(nfc(origin))[0]
        is_named = posixpath.basename(folder) == posixpath.basename(stem)
        place = folder if is_named or origin.lower().endswith(_FOLDER_RECORDS) else stem
        return [place] if self.index.files(place) else []

    def _place_collection(self, collection: Statement, links: dict[str, tuple[str, ...]]) -> None:
        origin, folder = nfc(collection.origin), _folder(collection.origin)
        places = {place for member in _members(origin, links) for place in self._linked[member]}
        places.update(self._named_like(origin))

        for link in collection.targets:
            found = self.index.find(link, origin)
            places.update(found.places if found and found.is_sure else ())

        if not places and self._records_in[folder, "collection"] == 1:
            places = {folder}
        for place in sorted(places):
            self._at[place].append(Placed(collection, place))

    def _place_unreadable(self, origin: str) -> None:
        unknown = Statement(origin, "file", access=(f"{origin} cannot be read",))
        name, stem = origin.lower(), posixpath.splitext(nfc(origin))[0]
        own = self._named_like(origin)

        if name.endswith(SHEETS):
            self._doubt(unknown, [self.index.home(origin)])
        elif name.endswith(".meta") or (name.endswith(".opex") and _is_speech(stem)):
            self._doubt(unknown, [stem_of(stem)])
        else:
            self._doubt(unknown, own)
            if not name.endswith(_FOLDER_RECORDS) and self.index.folders.isdisjoint(own):
                self._doubt(unknown, [self.index.home(origin)], yields_to=("session",))

    def _attach(
        self, said: Statement, link: str, found: Found, yields_to: tuple[Scope, ...] = ()
    ) -> None:
        if not found.is_sure:
            self._doubt(said, found.places, yields_to)
            if said.scope != "file":
                subject, examples = said.place or "It", " or ".join(found.places[:2])
                message = f"{subject} names “{link}”, which could be {examples}: add its folder."
                self.warnings.append((said.origin, message))
            return

        for place in found.places:
            self._at[place].append(Placed(said, place, True, found.is_exact, yields_to))
            self._linked[nfc(said.origin)].add(place)

            # The MP3 beside a closed WAV holds the same speech.
            if _is_speech(place):
                self._doubt(said, [stem_of(place)], yields_to)

    def _doubt(
        self, said: Statement, places: Sequence[str], yields_to: tuple[Scope, ...] = ()
    ) -> None:
        # Thousands of rows may each name thousands of namesakes; one of each kind says it all.
        is_consent = bool(said.is_consent) or looks_like_consent((), [said.genre])
        kind = (said.access, is_consent, yields_to, *places[:2], len(places))
        if kind not in self._doubts and (said.access or is_consent):
            self._doubts.add(kind)
            for place in places:
                self._at[place].append(Placed(said, place, is_sure=False, yields_to=yields_to))


def _names(placed: Placed, path: str) -> bool:
    return placed.is_sure and not placed.yields_to and placed.place in (path, stem_of(path))


def _standing(found: list[Placed], named: list[Placed], shared: list[Placed]) -> Iterator[Placed]:
    """Without void guesses. A loose reading of a row can only restrict a file with its own row."""
    has_own_row = any(one.is_exact and one.statement.scope == "row" for one in named)

    for one in found:
        if has_own_row and one.statement.scope == "row" and one in named and not one.is_exact:
            yield replace(one, is_sure=False)
        elif not any(_voids(other.statement, one) for other in (*named, *shared)):
            yield one


def _voids(said: Statement, guess: Placed) -> bool:
    """A row that is silent on access says nothing against another file's restriction."""
    is_silent = said.scope == "row" and not said.access and said.origin != guess.statement.origin
    return said.scope in guess.yields_to and not is_silent


def _members(origin: str, links: dict[str, tuple[str, ...]]) -> set[str]:
    """The records that a collection links to, directly or through its sub-collections."""
    waiting, members = [origin], set()
    while waiting:
        record = waiting.pop()
        for link in links.get(record, ()):
            member = posixpath.normpath(posixpath.join(_folder(record), link.replace("\\", "/")))
            if member not in members:
                members.add(member)
                waiting.append(member)
    return members


def _folder(origin: str) -> str:
    return posixpath.dirname(nfc(origin))


def _is_speech(link: str) -> bool:
    return stem_of(link) != link


def _restricts(said: Statement) -> bool:
    levels = {parse_access(term) for term in said.access if not recognise_licence(term)}
    return bool(said.is_consent or levels - {"open", "user"})


def _lost(said: Statement) -> Statement:
    """A term for an admin to map, once they have seen that the file is simply absent."""
    source = said.origin if said.scope == "row" else f"A record in {_folder(said.origin) or '.'}/"
    return Statement(said.origin, "file", access=(f"{source} restricts a file that was not found",))
