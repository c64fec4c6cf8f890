"""The clues for and against a recording being the one that an annotation file describes."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from corpus.pipeline.pairing.files import MAX_SHARING, Files, MediaFile, TranscriptFile
from corpus.pipeline.pairing.groups import grouped
from corpus.pipeline.pairing.links import Link
from corpus.pipeline.pairing.names import Tokens, are_siblings, is_sequel, is_stock, tokens_of
from corpus.pipeline.pairing.places import Place, are_sibling_folders
from corpus.pipeline.pairing.renditions import Renditions


class Clue(NamedTuple):
    points: int
    reason: str


SAME_NAME = Clue(55, "It has the same name")
SAME_TOKENS = Clue(45, "Its name differs only in punctuation or leading zeros")
SAME_CORE = Clue(45, "Its name differs only by an ending, such as a date, version or track")
PART_NAME = Clue(15, "One name is the start of the other")
LINKED = Clue(35, "The annotation file links to it")
ALSO_LINKED = Clue(10, LINKED.reason)
LINKED_ALIKE = Clue(20, "The annotation file links to a track or format of the same name")
ALONE = Clue(10, "It is the only recording there, and this the only annotation file")
ALONE_AND_UNNAMED = Clue(35, f"{ALONE.reason}; their lengths agree")

SAME_FOLDER = Clue(35, "It is in the same folder")
SAME_HOME = Clue(25, "It is in the matching folder for recordings")
ON_LINKED_PATH = Clue(25, "It is in the folder that the link names")
SEPARATE_TREES = Clue(20, "Recordings and annotation files are kept in separate folders")
ELSEWHERE = Clue(-10, "It is in another folder")
OTHER_COLLECTION = Clue(-20, "It is in another collection")

SAME_SESSION = Clue(20, "The metadata puts both in one session")
OTHER_SESSION = Clue(-45, "The metadata puts it in another session")
STOCK_NAME = Clue(-10, "Unrelated recordings often have such a name")
SIBLING = Clue(-25, "The names count different members of a series")
SPOKEN_FOR = Clue(-35, "Another annotation file is named for it")
TEMPLATE_LINK = Clue(-25, "Files that describe other recordings carry the same link")
OWN_IS_MISSING = Clue(-30, "The link names a recording of the annotation file's own name")
NOT_THE_SOURCE = Clue(-35, "It is a respeaking or an oral translation")

MIN_SHARED_NAMES = 3  # to take two top folders for the two halves of one collection
MIN_FILLED, MAX_FILLED = 0.8, 1.01  # of a recording's length, for annotations to agree with it


class Evidence:
    def __init__(
        self, files: Files, links: Mapping[TranscriptFile, list[Link]], renditions: Renditions
    ) -> None:
        self._files = files
        self._links = links
        self._take_of = renditions.take_of

        self._in_session = grouped((f.media.session, f) for f in files.media if f.media.session)
        self._transcripts_in_session = Counter(t.transcript.session for t in files.transcripts)
        self._media_folders = {file.place.folder for file in files.media}
        self._template_targets = self._find_template_targets()
        self._halves = self._find_halves()

    def weigh(self, source: TranscriptFile) -> Iterator[tuple[MediaFile, list[Clue]]]:
        """Each file that some clue points to, with all the clues about it."""
        lone = self._lone_recording(source)
        for file in dict.fromkeys([*self._suspects(source), *lone]):
            name = _name_clue(source, file)
            link = self._link_clue(source, file, name)

            clues = [clue for clue in (name, link) if clue]
            if file in lone and not _is_named(name) and link is not LINKED:
                clues.append(self._alone_clue(source, file, name))
            clues += self._place_clues(source, file)
            clues += _session_clues(source, file)
            clues += self._doubts(source, file, name, link)
            yield file, clues

    def _suspects(self, source: TranscriptFile) -> list[MediaFile]:
        files, place = self._files, source.place
        found = [file for form in source.name.forms for file in files.named_near(place, form)]
        if not any(file.place.home == place.home for file in found):
            found += files.partly_named(place.home, source.name.core)

        for link in self._links[source]:
            found += link.found or files.named_at(place.home, link.name.core)[:MAX_SHARING]

        in_session = self._in_session.get(source.transcript.session, [])
        return found + in_session if len(in_session) <= MAX_SHARING else found

    def _lone_recording(self, source: TranscriptFile) -> list[MediaFile]:
        """The files of the only take that shares a home or a session with only this file."""
        home, session = source.place.home, source.transcript.session
        if len(self._files.transcripts_at[home]) == 1 and home in self._files.media_at:
            company = self._files.media_at[home]
        elif self._transcripts_in_session[session] == 1:
            company = self._in_session.get(session, [])
        else:
            return []

        sources = [file for file in company if file.role == "source"]
        return sources if len({self._take_of[file] for file in sources}) == 1 else []

    def _link_clue(self, source: TranscriptFile, file: MediaFile, name: Clue | None) -> Clue | None:
        # A link mostly repeats the name, so the two together count for less than their sum.
        links = self._links[source]
        if any(file in link.found for link in links):
            return ALSO_LINKED if _is_named(name) else LINKED

        is_alike = any(not link.found and link.name.core == file.name.core for link in links)
        return LINKED_ALIKE if is_alike and not _is_named(name) else None

    def _alone_clue(self, source: TranscriptFile, file: MediaFile, name: Clue | None) -> Clue:
        """Being alone together pairs two files only if no name speaks against it."""
        folder = tokens_of(source.place.home[-1]) if source.place.home else ()
        cores = (source.name.core, file.name.core)
        is_unnamed = any(is_stock(core) or core == folder for core in cores)

        linked = [link.name.core for link in self._links[source]]
        links_another = any(are_siblings(core, file.name.core) for core in linked)
        if is_unnamed and _lengths_agree(source, file) and not name and not links_another:
            return ALONE_AND_UNNAMED
        return ALONE._replace(points=0) if name else ALONE

    def _place_clues(self, source: TranscriptFile, file: MediaFile) -> list[Clue]:
        here, there = source.place, file.place
        if here is there:
            return [SAME_FOLDER]
        if here.home == there.home:
            return [SAME_HOME]
        if any(link.by_path and file in link.found for link in self._links[source]):
            return [ON_LINKED_PATH]

        if self._are_separate_trees(source, file):
            return [SEPARATE_TREES]

        clues = [ELSEWHERE if _may_share_collection(here, there) else OTHER_COLLECTION]
        if is_stock(file.name.core) and SAME_SESSION not in _session_clues(source, file):
            clues.append(STOCK_NAME)
        return clues

    def _are_separate_trees(self, source: TranscriptFile, file: MediaFile) -> bool:
        """Whether the two lie apart by design, and not because they have nothing in common."""
        here, there = source.place, file.place
        is_telling = not is_stock(file.name.core)
        has_own_media = here.home in self._files.media_at
        has_own_text = there.home in self._files.transcripts_at

        if here.holds(there):  # recordings are sorted into subfolders, and annotation files not
            is_bare = bool(here.home) or here.folder not in self._media_folders
            is_apart = is_bare and not has_own_text
            return is_apart and (is_telling or _lengths_agree(source, file))
        if there.holds(here):  # the other way round
            is_apart = not has_own_media and (bool(there.home) or not has_own_text)
            return is_apart and (is_telling or (not has_own_text and _lengths_agree(source, file)))

        if has_own_media or has_own_text or are_sibling_folders(here, there):
            return False
        if (here.collection_key, there.collection_key) in self._halves:
            return is_telling or here.below == there.below
        return is_telling and _may_share_collection(here, there)

    def _doubts(
        self, source: TranscriptFile, file: MediaFile, name: Clue | None, link: Clue | None
    ) -> Iterator[Clue]:
        if file.role not in ("source", source.name.role):
            yield NOT_THE_SOURCE

        if not _is_named(name):
            cores = (source.name.core, file.name.core)
            if are_siblings(*cores) or (is_sequel(*cores) and not link):
                yield SIBLING
            if link and self._take_of[file] in self._template_targets:
                yield TEMPLATE_LINK

        is_away = file.place.home != source.place.home
        if is_away or not _is_named(name):
            rivals = self._files.namesakes(file)
            if rivals and not (name and any(_end_together(source, rival) for rival in rivals)):
                yield SPOKEN_FOR

        # frog_20260101.eaf that links frog_20260101.wav is no later version of frog.eaf.
        is_guess = name in (SAME_CORE, PART_NAME) or not (name or is_stock(file.name.core))
        if is_guess and not link:
            linked = [own.name for own in self._links[source] if own.name.core != file.name.core]
            if any(own.tokens == source.name.tokens for own in linked):
                yield OWN_IS_MISSING

    def _find_template_targets(self) -> set[MediaFile]:
        """Takes that are linked from a file which has a recording of its own name beside it."""
        targets = set()
        for source, links in self._links.items():
            named = self._files.named_at(source.place.home, source.name.core)[:MAX_SHARING]
            own = {self._take_of[file] for file in named}
            linked = {self._take_of[file] for link in links for file in link.found}
            if own and not own & linked:
                targets |= linked
        return targets

    def _find_halves(self) -> set[tuple[str, str]]:
        """Pairs of top folders: one with only annotation files, one with only their recordings."""
        with_media = {file.place.collection_key for file in self._files.media}
        with_text = {source.place.collection_key for source in self._files.transcripts}

        shared = {
            (source.place.collection_key, file.place.collection_key, source.name.core)
            for source in self._files.transcripts
            if source.place.collection_key not in with_media and not is_stock(source.name.core)
            for file in self._files.named_near(source.place, source.name.core)
            if file.place.collection_key not in with_text
        }
        counts = Counter((texts, recordings) for texts, recordings, _ in shared)
        return {pair for pair, count in counts.items() if count >= MIN_SHARED_NAMES}


def _name_clue(source: TranscriptFile, file: MediaFile) -> Clue | None:
    mine, theirs = source.name, file.name
    if mine.stem == theirs.stem:
        return SAME_NAME
    if mine.tokens == theirs.tokens:
        return SAME_TOKENS
    if any(form in theirs.forms for form in mine.forms):
        return SAME_CORE
    return PART_NAME if _one_starts_other(mine.core, theirs.core) else None


def _is_named(name: Clue | None) -> bool:
    return name is not None and name is not PART_NAME


def _one_starts_other(one: Tokens, other: Tokens) -> bool:
    return one[: len(other)] == other[: len(one)]


def _may_share_collection(one: Place, other: Place) -> bool:
    return not one.home or not other.home or one.collection_key == other.collection_key


def _lengths_agree(source: TranscriptFile, file: MediaFile) -> bool:
    return MIN_FILLED <= source.transcript.end_ms / max(file.media.duration_ms, 1) <= MAX_FILLED


def _session_clues(source: TranscriptFile, file: MediaFile) -> list[Clue]:
    if not source.transcript.session or not file.media.session:
        return []
    return [SAME_SESSION if source.transcript.session == file.media.session else OTHER_SESSION]


def _end_together(one: TranscriptFile, other: TranscriptFile) -> bool:
    """Versions of one file end within a hundredth of each other; unrelated files rarely do."""
    return abs(one.transcript.end_ms - other.transcript.end_ms) * 100 <= one.transcript.end_ms
