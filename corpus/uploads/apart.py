"""Cataloguing uploads with their archive, so that nothing in one reaches another collection."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from corpus.models import AnnotationFile, Archive, Deposit, Rendition
from corpus.pipeline.metadata.describe import Defaults, Describer, Description, Terms
from corpus.pipeline.metadata.statement import Participant, Statement
from corpus.pipeline.pairing.match import match_files
from corpus.pipeline.pairing.model import Matching, Media, Pairing, Transcript
from corpus.pipeline.pairing.settings import PairingSettings
from corpus.pipeline.upload_paths import deposit_of
from corpus.uploads.deposits import deposits_of


def inputs_of(archive: Archive) -> list[object]:
    return [(one.key, one.collection.name, one.defaults) for one in deposits_of(archive)]


class Describers(Describer):
    """The archive's own, and one for each deposit, which knows only that deposit's files."""

    def __init__(
        self,
        archive: Archive,
        statements: Iterable[Statement],
        paths: Sequence[str],
        unreadable: Sequence[str],
        defaults: Defaults,
        terms: Terms,
    ) -> None:
        said: dict[str, list[Statement]] = defaultdict(list)
        for statement in statements:
            said[_owner(statement)].append(statement)
        files, faulty = _by_deposit(paths), _by_deposit(unreadable)

        super().__init__(said[""], files[""], faulty[""], defaults, terms)
        self._names: dict[str, str] = {}
        self._own: dict[str, Describer] = {}
        for deposit in deposits_of(archive):
            at = deposit.prefix
            self._names[at] = deposit.collection.name
            self._own[at] = Describer(
                said[at], files[at], faulty[at], Defaults(**deposit.defaults), terms
            )

            # Their names are kept private everywhere, but they cannot make one public there.
            self.everyone |= {one for one in self._own[at].everyone if not one.credited}

    def warnings(self) -> list[tuple[str, str]]:
        return [*super().warnings(), *(one for own in self._own.values() for one in own.warnings())]

    def session_of(self, path: str) -> str:
        own = self._own.get(deposit_of(path))
        return own.session_of(path) if own else super().session_of(path)

    def project_people(self, path: str) -> Iterable[Participant]:
        own = self._own.get(deposit_of(path))
        return own.project_people(path) if own else super().project_people(path)

    def describe(self, paths: Sequence[str], corrections: Mapping[str, str]) -> Description:
        at = deposit_of(paths[0])
        paths = [path for path in paths if deposit_of(path) == at]
        if not at:
            return super().describe(paths, corrections)

        described = self._own[at].describe(paths, corrections)
        collection = described.collection if corrections.get("collection") else self._names[at]
        return replace(described, collection=collection)


def match_apart(
    archive: Archive,
    media: Sequence[Media],
    transcripts: Sequence[Transcript],
    settings: PairingSettings,
    chosen: Mapping[str, str],
) -> Matching:
    """What stays unpaired in a deposit may then pair within its collection, and the reverse."""
    heard: dict[str, list[Media]] = defaultdict(list)
    written: dict[str, list[Transcript]] = defaultdict(list)
    for recording in media:
        heard[deposit_of(recording.path)].append(recording)
    for transcript in transcripts:
        written[deposit_of(transcript.path)].append(transcript)

    whole = match_files(heard[""], written[""], archive.name, settings, chosen)
    takes, pairings = list(whole.takes), whole.pairings
    for deposit in deposits_of(archive):
        at = deposit.prefix
        own = match_files(heard[at], written[at], "", settings, chosen)
        takes += [replace(take, folder_collection=deposit.collection.name) for take in own.takes]
        pairings |= own.pairings

        held = _paths_in_collection(deposit)
        for lone, recordings in (
            (written[at], [one for one in heard[""] if one.path in held]),
            ([one for one in written[""] if one.path in held], heard[at]),
        ):
            lone = [one for one in lone if pairings[one.path].state == "no_audio"]
            pairings |= _across(lone, recordings, settings, chosen)

    firsts = {take.renditions[0] for take in takes}
    for path, pairing in pairings.items():
        if any(one.path not in firsts for one in pairing.candidates):
            pairings[path] = Pairing("no_audio", ())
    return Matching(tuple(takes), pairings)


def _owner(statement: Statement) -> str:
    """The sheet that Tiercel prefills names uploads by their whole paths. It is no upload."""
    named = (
        deposit_of(statement.targets[0]) if statement.scope == "row" and statement.targets else ""
    )
    return deposit_of(statement.origin) or named


def _by_deposit(paths: Iterable[str]) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for path in paths:
        grouped[deposit_of(path)].append(path)
    return grouped


def _paths_in_collection(deposit: Deposit) -> set[str]:
    """As the last build had them."""
    media = Rendition.objects.filter(recording__session__collection=deposit.collection_id)
    annotated = AnnotationFile.objects.filter(collection=deposit.collection_id)
    return {
        path for rows in (media, annotated) for path in rows.values_list("file__path", flat=True)
    }


def _across(
    lone: Sequence[Transcript],
    media: Sequence[Media],
    settings: PairingSettings,
    chosen: Mapping[str, str],
) -> dict[str, Pairing]:
    """As if both lay under one top folder."""
    if not (lone and media):
        return {}

    top = posixpath.commonpath([posixpath.dirname(one.path) for one in media]).partition("/")[0]
    moved = {posixpath.join(top, one.path.split("/", 1)[-1]): one for one in lone}
    transcripts = [replace(one, path=path, session="") for path, one in moved.items()]
    choices = {path: chosen[one.path] for path, one in moved.items() if one.path in chosen}

    found = match_files(media, transcripts, "", settings, choices).pairings
    return {moved[path].path: pairing for path, pairing in found.items()}
