"""What every reader returns: the things that one row or record says, and about which files."""

from dataclasses import dataclass
from typing import Literal

from corpus.pipeline.languages import LanguageClaim

Scope = Literal[
    "row",  # a sheet's row, about the files or folders that its targets name
    "file",  # a record about the files that its targets link to
    "session",  # a record about the files that it links to and those that lie with it
    "collection",  # a record about the records that it links to and the files that lie with it
    "person",  # further names of someone who takes part in the project's sessions
]


@dataclass(frozen=True)
class Participant:
    """`aliases` are other names and tier labels. `channel` counts from 0."""

    name: str
    code: str = ""
    aliases: tuple[str, ...] = ()
    is_speaker: bool = True
    credited: bool = False
    channel: int | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(label for label in (self.name, self.code, *self.aliases) if label)


@dataclass(frozen=True)
class Statement:
    """An empty field says nothing. Access values and licences are kept as written."""

    origin: str  # the metadata file's path in the archive
    scope: Scope
    targets: tuple[str, ...] = ()
    place: str = ""  # where in the file, for messages: "Row 7"

    collection: str = ""
    session: str = ""
    permanent_id: str = ""
    steward: str = ""
    languages: tuple[LanguageClaim, ...] = ()
    genre: str = ""
    location: str = ""  # where it was recorded, from the village up
    year: str = ""
    access: tuple[str, ...] = ()
    licence: str = ""
    participants: tuple[Participant, ...] = ()
    is_consent: bool | None = None
    is_sign: bool = False
    snr: float | None = None  # the user's own estimates, in dB
    c50: float | None = None
