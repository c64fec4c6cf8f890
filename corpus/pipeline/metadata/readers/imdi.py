"""IMDI 3.0 records, as Arbil, lameta and The Language Archive write them."""

import re
from collections.abc import Iterator
from pathlib import Path

from corpus.pipeline.errors import BadFile
from corpus.pipeline.languages import LanguageClaim
from corpus.pipeline.licences import allows_a_corpus
from corpus.pipeline.metadata.access import parse_access, yes_or_no
from corpus.pipeline.metadata.elements import anywhere, at, attribute, tag, value, values
from corpus.pipeline.metadata.occasion import place_cell, year_cell
from corpus.pipeline.metadata.people import merged, speaks
from corpus.pipeline.metadata.statement import Participant, Statement
from corpus.pipeline.text import fold
from corpus.pipeline.xml_files import Element, parse_xml

SUFFIXES = (".imdi",)
ROOT = "METATRANSCRIPT"

_RIGHTS_KEY = re.compile("access(?!ion)|availab|licen[cs]e|rights|restrict|terms")
_PLACE_LEVELS = (
    "address|location|place|village|city",
    "municipality",
    "region|province",
    "country",
)
_WORKING = re.compile(r"\b(working|contact|meta|translation) ?language")
_SUBJECT = re.compile(r"\b(content|subject|object) ?language")


def read(file: Path, path: str) -> Iterator[Statement]:
    root = parse_xml(file)
    if tag(root) != "metatranscript":
        raise BadFile("The file is not IMDI: it has no METATRANSCRIPT element.")
    return statements(root, path)


def statements(root: Element, path: str) -> Iterator[Statement]:
    handle = attribute(root, "archivehandle").partition("@")[0]

    for session in at(root, "session"):
        resources = at(session, "resources/mediafile|writtenresource")
        links = [links_of(resource) for resource in resources]

        # A resource known only by its handle could be any of the session's files.
        unplaced = [one for one, link in zip(resources, links, strict=True) if not link]
        yield session_statement(
            session, path, handle, tuple(link for own in links for link in own), unplaced
        )
        for resource, link in zip(resources, links, strict=True):
            if link and (terms := access_terms(resource)):
                yield Statement(path, "file", link, access=terms)

    for corpus in at(root, "corpus"):
        yield Statement(
            path,
            "collection",
            targets=values(at(corpus, "corpuslink")),
            collection=value(corpus, "name", "title"),
            permanent_id=handle,
            steward="".join(map(_steward, at(corpus, "mdgroup")[:1])),
            access=key_terms(at(corpus, "mdgroup/keys/key")),
        )

    # A catalogue links to nothing. It can restrict the folder that it lies in, but opens nothing.
    for catalogue in at(root, "catalogue"):
        if terms := tuple(filter(_restricts, access_terms(catalogue))):
            yield Statement(path, "file", (".",), access=terms)


def _restricts(term: str) -> bool:
    return parse_access(term) not in ("open", "user") and not allows_a_corpus(term)


def is_file_name(link: str) -> bool:
    return bool(re.search(r"\.[A-Za-z][A-Za-z0-9]{1,7}$|\.3gp$", link))


def links_of(resource: Element) -> tuple[str, ...]:
    return tuple(filter(is_file_name, values(at(resource, "resourcelink"))))


def session_statement(
    session: Element, path: str, handle: str, links: tuple[str, ...], unplaced: list[Element]
) -> Statement:
    """CMDI's IMDI profiles have the same shape, but for a few tags and the MDGroup."""
    group = (at(session, "mdgroup") or [session])[0]
    genres = [", ".join(values(at(group, f"content/{one}"))) for one in ("genre", "subgenre")]
    keys = at(group, "keys/key") + at(group, "content/keys/key")
    terms = [
        term for resource in unplaced if is_speech(resource) for term in access_terms(resource)
    ]

    return Statement(
        path,
        "session",
        targets=links,
        collection=value(group, "project/name", "project/title"),
        session=value(session, "name"),
        permanent_id=handle,
        steward=_steward(group),
        languages=_subject_languages(at(group, "content/languages|contentlanguages/*")),
        genre=": ".join(filter(None, genres)),
        location=place_of(at(group, "location")),
        year=year_cell(value(session, "date")),
        access=tuple(dict.fromkeys([*key_terms(keys), *terms])),
        participants=merged(actors(at(group, "actors/actor"))),
        is_sign=is_signed(values(at(group, "content/modalities"))),
    )


def place_of(locations: list[Element]) -> str:
    """From the village up. CMDI profiles prefix and suffix the names: BundleRegionName."""
    parts = [one for location in locations for one in location.iter()]
    return place_cell(
        name
        for level in _PLACE_LEVELS
        for name in values(
            one for one in parts if re.fullmatch(rf"(bundle)?({level})((display)?name)?", tag(one))
        )
    )


def is_speech(resource: Element) -> bool:
    """A closed photograph does not close the recording beside it."""
    return fold(value(resource, "type")) not in {"image", "drawing", "document"}


def access_terms(resource: Element) -> tuple[str, ...]:
    """Its access value, and any prose beside that, which may narrow it."""
    terms = values(at(resource, "access/availability|description"))
    terms += values(at(resource, "access/descriptions/description"))
    terms += key_terms(at(resource, "keys/key"))

    # Older versions of lameta and SayMore name the archive's scheme here.
    return tuple(term for term in terms if not re.fullmatch(r"Access Protocol: ?\w+", term))


def key_terms(keys: list[Element]) -> tuple[str, ...]:
    return values(key for key in keys if _RIGHTS_KEY.search(fold(attribute(key, "name"))))


def _steward(group: Element) -> str:
    """Releases print this name, so it is never that of an actor who is marked as anonymized."""
    named = [one for one in at(group, "actors/actor") if not yes_or_no(value(one, "anonymized"))]
    for role in ("collection steward", "depositor"):
        for actor in named:
            name = value(actor, "fullname", "name")
            if name and role in map(fold, values(at(actor, "role"))):
                return name
    return value(group, "project/contact/name")


def _subject_languages(elements: list[Element]) -> tuple[LanguageClaim, ...]:
    """IMDI has no field for a working language, so lameta and ELAR say so in its description."""
    subject, unmarked = [], []
    for language in elements:
        claim = LanguageClaim(value(language, "name"), _code(value(language, "id")))
        part = fold(" ".join(values(anywhere(language, "description"))))

        if claim == LanguageClaim():
            continue
        if _SUBJECT.search(part):
            subject.append(claim)
        elif not _WORKING.search(part):
            unmarked.append(claim)

    return tuple(dict.fromkeys(subject or unmarked))


def _code(identifier: str) -> str:
    """Ethnologue's codes from before ISO 639-3 ("RFC1766:x-sil-DUT") mean other languages now."""
    scheme, _, code = identifier.rpartition(":")
    return "" if "x-sil" in code.lower() or scheme.upper() == "SIL" else code.strip()


def actors(elements: list[Element]) -> Iterator[Participant]:
    for actor in elements:
        names = values(one for name in ("fullname", "name", "pseudonym") for one in at(actor, name))
        code = value(actor, "code")
        if names or code:
            role = ", ".join(values(at(actor, "role")))
            yield Participant(names[0] if names else code, code, names[1:], speaks(role))


def is_signed(modalities: tuple[str, ...]) -> bool:
    said = fold(" ".join(modalities))
    return bool(re.search(r"\bsign", said)) and not re.search("speech|spoken", said)
