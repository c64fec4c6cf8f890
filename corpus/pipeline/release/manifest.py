"""`manifest.json`. It holds no date or version number, so the same inputs give the same bytes."""

from typing import Any

from msgspec import Struct


class ShardEntry(Struct, frozen=True, omit_defaults=True):
    path: str
    sha256: str
    bytes: int
    subset: str
    language: str
    split: str
    clips: int
    milliseconds: int
    # In a folder of another format, `path` is the index that was made from this Parquet shard.
    parquet_sha256: str = ""


class TableEntry(Struct, frozen=True):
    """A CSV file of measurements, which joins to the clips by `id`."""

    path: str
    sha256: str


class FileEntry(Struct, frozen=True):
    """The card, or a list of clips for a toolkit, such as Kaldi's `wav.scp`."""

    path: str
    sha256: str


class LanguageEntry(Struct, frozen=True):
    code: str
    name: str
    deposited_as: tuple[str, ...]
    iso639_3: str
    glottocode: str
    family: str


class Terms(Struct, frozen=True):
    """A collection has one of these for each set of terms that its recordings come under."""

    collection: str
    licence: str
    access: str
    steward: str
    permanent_ids: tuple[str, ...]
    writing_systems: tuple[str, ...]
    permitted: tuple[str, ...] = ()  # by a recorded permission, beyond the licence
    permitted_on: str = ""
    notices: str = ""
    citation: str = ""
    text_rules: tuple[str, ...] | None = None  # None where the shards have no `text_normalised`


class Overlap(Struct, frozen=True):
    """The speakers in one language's dev and test sets."""

    language: str
    speakers: int
    in_training: int
    unidentified: int  # known by a label within one session, so they may be anywhere


class TextOverlap(Struct, frozen=True):
    """The clips in one language's dev and test sets, and those whose text its train set has."""

    language: str
    clips: int
    same: int  # but for case, accents, punctuation and spaces
    alike: int
    short: int  # the same, but only a word or a formula


class Manifest(Struct, frozen=True, kw_only=True, tag_field="format", tag="tiercel-release"):
    format_version: int = 1
    data_format: str = "parquet"  # `export` sets this and `files`, in the folder that it writes
    not_for_distribution: bool = False
    licence: str = ""  # of the whole, if it has one
    site: str = ""  # where to ask for removal
    recipe: dict[str, Any] = {}
    settings: dict[str, Any]
    languages: tuple[LanguageEntry, ...]
    collections: tuple[Terms, ...]
    speaker_overlap: tuple[Overlap, ...] = ()
    text_overlap: tuple[TextOverlap, ...] = ()
    shards: tuple[ShardEntry, ...]
    tables: tuple[TableEntry, ...] = ()
    files: tuple[FileEntry, ...] = ()
