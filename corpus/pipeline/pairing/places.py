"""What a file's folders say. A place depends on its own path alone, so it never changes."""

import re
from dataclasses import dataclass

from corpus.pipeline.pairing.names import (
    FORMAT_WORDS,
    MEDIA_NAME,
    are_siblings,
    caseless,
    tokens_of,
)
from corpus.pipeline.text import fold, nfc

_SESSIONS = r"sessions?|bundles?|sesiones|sessoes|seances"
_KINDS = (
    rf"{FORMAT_WORDS}|audio|video|sound|son|sonido|media|medio|recording|enregistrement"
    r"|grabacion|gravacao|gravacoe|aufnahmen?|rekaman|аудио|видео|записи|elan|eaf|praat|textgrid"
    r"|annotation|annotationen|anotacion|anotacoe|transcript|transcription|transcripcion"
    r"|transcricoe|transkript|transkription|transkriptionen|transkripsi|разметка"
)
_CONTAINERS = (
    r"text|texto|data|donnee|dato|dado|daten|file|fichier|archivo|dateien|corpus|corpora"
    r"|collection|archive|deposit|raw|original|master|converted|compressed|processed|annotated"
    r"|transcribed|untranscribed|final|draft|checked|backup|old|new|copy|version|and|\d\dk(?:hz)?"
)
_KIND_WORD = re.compile(rf"(?:{_KINDS})(?:e?s)?")
_CONTAINER_WORD = re.compile(rf"(?:{_KINDS}|{_CONTAINERS})(?:e?s)?|{_SESSIONS}")
_SESSIONS_FOLDER = re.compile(_SESSIONS)
_WORD_BREAK = re.compile(r"[\s_.,&+()-]+")
_ORAL_ANNOTATIONS = re.compile(rf"({MEDIA_NAME})_annotations", re.IGNORECASE)

Home = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Place:
    folder: str
    home: Home  # the folders without words for kinds of file: audio/s1 and elan/s1 share one
    collection: str  # empty at the top of the archive
    below: tuple[str, ...]  # the folders under the collection that are not mere containers
    is_session: bool  # the last of `below` lies directly in a Sessions folder
    annotates: str  # X.wav, in SayMore's X.wav_Annotations

    @property
    def collection_key(self) -> str:
        return self.home[0] if self.collection else ""

    def holds(self, other: "Place") -> bool:
        return other.home[: len(self.home)] == self.home


def place_of(folder: str) -> Place:
    home: list[str] = []
    below: list[str] = []
    collection = annotates = ""
    is_session = in_sessions = False

    for part in nfc(folder).split("/"):
        if oral := _ORAL_ANNOTATIONS.fullmatch(part):
            annotates = oral[1]
        elif own_words := _own_words(part):
            if home or in_sessions:
                below.append(part)
            else:
                collection = part
            home.append(own_words)
            is_session = in_sessions
        in_sessions = bool(_SESSIONS_FOLDER.fullmatch(fold(part)))

    return Place(folder, tuple(home), collection, tuple(below), is_session, annotates)


def are_sibling_folders(one: Place, other: Place) -> bool:
    """Whether two places are different sessions or members of a series, as day1 and day2 are."""
    if one.is_session and other.is_session:
        return one.home != other.home
    return are_siblings(tokens_of(" ".join(one.home)), tokens_of(" ".join(other.home)))


def _own_words(folder_name: str) -> str:
    """A name without its words for kinds of file; nothing, for a mere container."""
    words = [word for word in _WORD_BREAK.split(caseless(folder_name)) if word]
    own = [word for word in words if not _CONTAINER_WORD.fullmatch(fold(word))]

    # "Old Town" and "New Town" are two places; "Hill audio" and "ELAN Hill" are one.
    if own and not any(_KIND_WORD.fullmatch(fold(word)) for word in words):
        return " ".join(words)
    return " ".join(own)
