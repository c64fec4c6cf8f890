"""Projects of lameta and SayMore, which share a format: one small XML file for each thing."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from corpus.pipeline.errors import BadFile
from corpus.pipeline.languages import LanguageClaim
from corpus.pipeline.metadata.elements import anywhere, at, tag, value, values
from corpus.pipeline.metadata.occasion import place_cell, year_cell
from corpus.pipeline.metadata.people import merged, speaks
from corpus.pipeline.metadata.statement import Participant, Statement
from corpus.pipeline.text import nfc
from corpus.pipeline.xml_files import Element, parse_xml

SUFFIXES = (".sprj", ".session", ".meta", ".person")

_RIGHTS = "access|accessdescription|license|licence|rights"


def read(file: Path, path: str) -> Iterator[Statement]:
    root = parse_xml(file)
    name = PurePosixPath(nfc(path))

    match name.suffix.lower(), tag(root):
        case ".sprj", "project":
            yield _project(root, path, name.stem)
        case ".session", "session":
            yield _session(root, path, name.stem)
        case ".person", "person":
            yield _person(root, path, name.stem)
        case ".meta", _:
            yield Statement(
                path, "file", (name.stem,), access=_terms(root), participants=_people(root)
            )
        case _:
            raise BadFile(f"The file is not the {name.suffix} file of a lameta or SayMore project.")


def _project(root: Element, path: str, name: str) -> Statement:
    languages = value(root, "collectionsubjectlanguages", "vernaculariso3codeandname", "iso639code")
    return Statement(
        path,
        "collection",
        collection=value(root, "title") or name,
        steward=value(root, "collectionsteward", "depositor"),
        languages=_languages(languages),
        location=place_cell(value(root, level) for level in ("location", "region", "country")),
        access=_terms(root),
    )


def _session(root: Element, path: str, name: str) -> Statement:
    # SayMore keeps some fields under AdditionalFields.
    genres = value(root, "genre"), value(root, "subgenre", "additionalfields/subgenre")
    levels = ("location", "locationregion", "locationcountry")
    return Statement(
        path,
        "session",
        session=value(root, "id") or name,
        languages=_languages(value(root, "languages")),
        genre=": ".join(filter(None, genres)),
        location=place_cell(value(root, level, f"additionalfields/{level}") for level in levels),
        year=year_cell(value(root, "date")),
        access=_terms(root),
        participants=_people(root),
    )


def _person(root: Element, path: str, name: str) -> Statement:
    """Names and code only. SayMore keeps the name nowhere but in the file's name."""
    aliases = (name, *values(at(root, "nickname")))
    person = Participant(
        value(root, "name") or name, value(root, "code"), aliases, is_speaker=False
    )
    return Statement(path, "person", participants=merged([person]))


def _languages(text: str) -> tuple[LanguageClaim, ...]:
    """From "etr: Edolo;tpi". A project's languages have names; a session's often do not."""
    pairs = [[part.strip() for part in item.partition(":")] for item in text.split(";")]
    return tuple(
        LanguageClaim(name, code) if name or code.islower() else LanguageClaim(code)
        for code, _, name in pairs
        if code or name
    )


def _terms(root: Element) -> tuple[str, ...]:
    return values(anywhere(root, _RIGHTS))


def _people(root: Element) -> tuple[Participant, ...]:
    contributors = [
        Participant(name, is_speaker=speaks(value(contributor, "role")))
        for contributor in at(root, "contributions/contributor")
        if (name := value(contributor, "name"))
    ]

    # The older list of participants repeats the contributors, without their roles.
    with_roles = {person.name for person in contributors}
    listed = ";".join(values(at(root, "participants|speaker"))).split(";")
    others = [
        Participant(name) for name in map(str.strip, listed) if name and name not in with_roles
    ]
    recordists = [Participant(name, is_speaker=False) for name in values(at(root, "recordist"))]

    return merged([*others, *contributors, *recordists])
