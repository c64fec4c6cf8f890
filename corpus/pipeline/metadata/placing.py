"""Work out which files each statement is about, erring towards keeping material closed."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from corpus.pipeline.metadata.access import parse_access
from corpus.pipeline.metadata.file_index import FileIndex, Found, folders_of, stem_of
from corpus.pipeline.metadata.statement import Statement
from corpus.pipeline.text import nfc

_SHEETS = (".csv", ".tsv", ".xlsx", ".xls", ".ods")


@dataclass(frozen=True)
class Placed:
    """A statement at a file, stem or folder. One that is not sure can restrict, and no more."""

    statement: Statement
    place: str
    is_sure: bool = True
    is_exact: bool = True
    is_fallback: bool = False  # it holds only for files that no row or record names


class Placement:
    def __init__(
        self, statements: Iterable[Statement], paths: Sequence[str], unreadable: Sequence[str]
    ) -> None:
        self.index = FileIndex(paths)
        self.warnings: list[tuple[str, str]] = []
        self._at: dict[str, list[Placed]] = defaultdict(list)
        self._doubts: set[tuple[object, ...]] = set()
        self._places_by_origin: dict[str, set[str]] = defaultdict(set)

        ordered = sorted(statements, key=lambda statement: statement.origin)
        records = {(one.origin, one.scope) for one in ordered}
        self._records_in = Counter((_folder(origin), scope) for origin, scope in records)

        for statement in ordered:
            if statement.scope == "row":
                self._place_row(statement)
            elif statement.scope in ("file", "session"):
                self._place_links(statement)

        self._place_collections([one for one in ordered if one.scope == "collection"])
        for origin in sorted(unreadable):
            self._place_unreadable(origin)

    def about(self, path: str) -> list[Placed]:
        """What is said of a file, the narrowest place first."""
        path = nfc(path)
        places = dict.fromkeys((path, stem_of(path), *folders_of(path)))
        found = [placed for place in places for placed in self._at.get(place, ())]

        # What names a file exactly outranks a looser reading of a row or link meant for another.
        named = [one for one in found if one.is_sure and one.place in (path, stem_of(path))]
        exact = {one.statement.scope == "row" for one in named if one.is_exact}
        origins = {one.statement.origin for one in named}
        has_record = any(one.statement.scope != "row" for one in named)

        kept = []
        for one in found:
            is_row = one.statement.scope == "row"
            if one.is_fallback and (one.statement.origin in origins if is_row else has_record):
                continue
            is_outranked = one.is_sure and not one.is_exact and is_row in exact
            kept.append(Placed(one.statement, one.place, is_sure=False) if is_outranked else one)
        return kept

    def _place_row(self, row: Statement) -> None:
        if not row.targets:
            self._lose(row, "", "names no file")

        for target in row.targets:
            if found := self._find_for_row(row, target):
                self._attach(row, target, found)
                continue

            listed = [part.strip() for part in re.split("[;,|\n]", target) if part.strip()]
            for part in listed if len(listed) > 1 else ():
                if found := self._find_for_row(row, part):
                    self._attach(row, part, found)
                else:
                    self._lose(row, part, f"names “{part}”, which matches no file")
            if len(listed) <= 1:
                self._lose(row, target, f"names “{target}”, which matches no file")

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

    def _lose(self, row: Statement, target: str, fault: str) -> None:
        """A restriction that finds no file may be a slip for any file that the sheet leaves out."""
        message = f"{row.place} {fault}."
        home = self.index.home(row.origin)

        if _restricts(row):
            if found := self.index.namesakes(target, home):
                self._doubt(row, found.places, is_fallback=True)
            else:
                folder = self.index.find(posixpath.dirname(target.replace("\\", "/")), row.origin)
                term = f"A row of {row.origin} restricts a file that was not found"
                lost = Statement(row.origin, "row", access=(term,))
                self._doubt(lost, folder.places if folder else [home], is_fallback=True)
            message += " It restricts access, so files that it could mean are held back."

        self.warnings.append((row.origin, message))

    def _place_links(self, record: Statement) -> None:
        home, linked = self.index.home(record.origin), False
        for link in record.targets:
            found = self.index.find(link, record.origin) or self.index.namesakes(link, home)
            if found:
                self._attach(record, link, found)
                linked = True
            elif record.scope == "file" and (found := self.index.namesakes(link, "")):
                self._doubt(record, found.places, is_fallback=True)

        places = self._beside(record.origin, record.scope, linked)
        if record.scope == "session":
            for place in places:
                self._add(Placed(record, place, is_fallback=bool(record.targets)))

            if not (places or linked):
                self._lose_session(record)
        elif not linked and not record.origin.lower().endswith(".meta"):
            # The closed recording may lie here under another name.
            if any(stem_of(link) != link for link in record.targets):
                self._doubt(record, self._beside(record.origin, "session"), is_fallback=True)

    def _lose_session(self, record: Statement) -> None:
        home = self.index.home(record.origin)
        found = self.index.namesakes(record.session, home) if not record.targets else None
        if found:
            self._attach(record, record.session, found)
        elif home == _folder(record.origin) and not record.targets:
            self._doubt(record, [home], is_fallback=True)
            self.warnings.append((record.origin, "It is not clear which files it describes."))
        elif any(stem_of(link) != link for link in record.targets):
            self.warnings.append((record.origin, "None of the recordings that it lists was found."))

    def _beside(self, origin: str, scope: str, linked: bool = False) -> list[str]:
        """The files or folder named like a record, or else a folder that it has to itself."""
        folder, stem = _folder(origin), posixpath.splitext(nfc(origin))[0]
        owns_folder = origin.lower().endswith((".session", ".sprj"))
        if not owns_folder and self.index.files(stem):
            if posixpath.basename(folder) != posixpath.basename(stem):
                return [stem]

        # A lone record that links to some files says nothing of other folders beside them.
        is_alone = self._records_in[folder, scope] <= 1
        is_named = posixpath.basename(folder) == posixpath.basename(stem)
        if owns_folder or is_named or (is_alone and not linked):
            return [folder] if self.index.files(folder) else []
        return []

    def _place_collections(self, collections: list[Statement]) -> None:
        links = {nfc(one.origin): one.targets for one in collections}
        for collection in collections:
            members = set(self._members(nfc(collection.origin), links))
            places = {place for origin in members for place in self._places_by_origin[origin]}
            places.update(self._beside(collection.origin, "collection", linked=bool(places)))

            for link in collection.targets:
                found = self.index.find(link, collection.origin)
                places.update(found.places if found and found.is_sure else ())

            for place in sorted(places):
                self._at[place].append(Placed(collection, place, is_exact=True))

    def _members(self, origin: str, links: dict[str, tuple[str, ...]]) -> Iterator[str]:
        """The records that a collection links to, directly or through its sub-collections."""
        waiting, seen = [origin], {origin}
        while waiting:
            record = waiting.pop()
            for link in links.get(record, ()):
                member = posixpath.normpath(posixpath.join(_folder(record), link))
                if member not in seen:
                    seen.add(member)
                    waiting.append(member)
                    yield member

    def _place_unreadable(self, origin: str) -> None:
        name, home = origin.lower(), self.index.home(origin)
        unknown = Statement(origin, "file", access=(f"{origin} cannot be read",))
        stem = posixpath.splitext(nfc(origin))[0]

        if name.endswith(_SHEETS):
            self._doubt(unknown, [home])
        elif name.endswith((".session", ".sprj", ".person")):
            self._doubt(unknown, [_folder(origin)])
        elif name.endswith(".meta") or (name.endswith(".opex") and "." in posixpath.basename(stem)):
            self._doubt(unknown, [stem_of(stem)])
        else:
            self._doubt(unknown, [stem])
            self._doubt(unknown, [home], is_fallback=True)

    def _attach(self, statement: Statement, link: str, found: Found) -> None:
        if not found.is_sure:
            self._doubt(statement, found.places, is_fallback=statement.scope != "row")
            if statement.scope != "file":
                subject, examples = statement.place or "It", " and ".join(found.places[:2])
                message = f"{subject} names “{link}”, which could be {examples}: add its folder."
                self.warnings.append((statement.origin, message))
            return

        for place in found.places:
            self._add(Placed(statement, place, is_exact=found.is_exact))

            # The MP3 beside a closed WAV holds the same speech.
            if stem_of(place) != place:
                self._doubt(statement, [stem_of(place)])

    def _add(self, placed: Placed) -> None:
        self._at[placed.place].append(placed)
        self._places_by_origin[nfc(placed.statement.origin)].add(placed.place)

    def _doubt(self, said: Statement, places: Sequence[str], is_fallback: bool = False) -> None:
        # Thousands of rows may each name thousands of namesakes; one of each kind says it all.
        kind = (said.access, said.is_consent, said.genre, is_fallback, *places[:2], len(places))
        if kind not in self._doubts and (said.access or said.is_consent or said.genre):
            self._doubts.add(kind)
            for place in places:
                self._at[place].append(Placed(said, place, is_sure=False, is_fallback=is_fallback))


def _folder(origin: str) -> str:
    return posixpath.dirname(nfc(origin))


def _restricts(statement: Statement) -> bool:
    levels = {parse_access(term) for term in statement.access}
    return bool(statement.is_consent or levels - {"open", "user"})
