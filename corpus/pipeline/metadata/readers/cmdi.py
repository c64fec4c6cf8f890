"""CMDI 1.1 and 1.2. Every profile has its own tags, so values are found by their usual names."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, takewhile
from pathlib import Path

from corpus.pipeline.errors import BadFile
from corpus.pipeline.languages import LanguageClaim
from corpus.pipeline.metadata.elements import anywhere, at, attribute, tag, value, values
from corpus.pipeline.metadata.occasion import year_cell
from corpus.pipeline.metadata.people import merged
from corpus.pipeline.metadata.readers import imdi
from corpus.pipeline.metadata.statement import Participant, Statement
from corpus.pipeline.xml_files import Element, parse_xml

SUFFIXES = (".cmdi",)
ROOT = "CMD"

_RIGHTS = (
    "availability|access|accessrights|accesslevel|rights|license|licence|licensename|licenseurl"
    "|licenseidentifier|licensedescription|distributiontype|restrictionsofuse"
)
_PERSON = re.compile("actor|participant|speaker|^person$")
_LOCATIONS = "location|geolocation|bundlelocation|recordinglocation|recordingplace"
_DATES = "date|year|creationdate|creationyear|recordingdate|recordingyear|bundlerecordingdate"
_ASIDE = re.compile("project|contact|access|licen[cs]e|source|publication|validation|file$")


def read(file: Path, path: str) -> Iterator[Statement]:
    root = parse_xml(file)
    if tag(root) != "cmd":
        raise BadFile("The file is not CMDI: it has no CMD element.")

    proxies = at(root, "resources/resourceproxylist/resourceproxy")
    files = {
        attribute(proxy, "id"): link
        for proxy in proxies
        if value(proxy, "resourcetype") == "Resource" and (link := _link(proxy))
    }
    records = [_link(proxy) for proxy in proxies if value(proxy, "resourcetype") == "Metadata"]

    for profile in at(root, "components/*"):
        general: list[str] = []
        for term, links in _terms(profile, files):
            if links:
                yield Statement(path, "file", links, access=(term,))
            else:
                general.append(term)

        statement = _session(profile, path)
        if (records and not files) or any(
            word in tag(profile) for word in ("corpus", "collection")
        ):
            name = value(profile, "name", "title", "*/name", "*/title")
            statement = Statement(path, "collection", tuple(filter(None, records)), collection=name)

        yield replace(
            statement,
            targets=(*statement.targets, *files.values()),
            collection=statement.collection or value(root, "header/mdcollectiondisplayname"),
            permanent_id=value(root, "header/mdselflink").partition("@")[0],
            access=tuple(dict.fromkeys([*statement.access, *general])),
        )


def _link(proxy: Element) -> str:
    """The Language Archive gives a handle as the link, and the file's name beside it."""
    for reference in at(proxy, "resourceref"):
        for link in (attribute(reference, "localuri"), *values([reference])):
            if imdi.is_file_name(link):
                return link
    return ""


def _terms(profile: Element, files: dict[str, str]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each access value or licence, with the files that it is about, if not all."""
    for element in anywhere(profile, _RIGHTS):
        around = [element, *element.iterancestors()]
        if any(tag(one) in ("source", "anonyms") for one in around):
            continue  # about the tape that was digitised, or the key to the pseudonyms

        resource = next((one for one in around if attribute(one, "ref")), profile)
        links = tuple(files[ref] for ref in attribute(resource, "ref").split() if ref in files)
        if resource is profile:
            links = ()

        if links or imdi.is_speech(resource):
            prose = anywhere(element, "description")
            yield from ((term, links) for term in values([element, *prose]))


def _session(profile: Element, path: str) -> Statement:
    if at(profile, "mdgroup") or tag(profile) == "latsession":
        return imdi.session_statement(profile, path, "", (), [])

    session = next(_ending(profile, "session"), profile)
    genres = [", ".join(values(anywhere(profile, name))) for name in ("genre", "subgenre")]
    names = value(session, "name", "resourceshortname", "title", "*/bundledisplaytitle")

    return Statement(
        path,
        "session",
        targets=tuple(filter(imdi.is_file_name, values(anywhere(profile, "filename")))),
        collection=value(profile, "project/name", "project/title"),
        session=names,
        steward=value(profile, "project/contact/name|person"),
        languages=tuple(dict.fromkeys(_languages(profile))),
        genre=": ".join(filter(None, genres)),
        location=imdi.place_of(_of_the_event(profile, _LOCATIONS)),
        year=year_cell("".join(values(_of_the_event(profile, _DATES))[:1])),
        access=imdi.key_terms(list(anywhere(profile, "key"))),
        participants=merged(_people(profile)),
        is_sign=imdi.is_signed(values(anywhere(profile, "modality|modalities"))),
    )


def _of_the_event(profile: Element, tags: str) -> list[Element]:
    """Not a person's home or birth, nor the date of a project, a file or a licence."""

    def is_aside(element: Element) -> bool:
        within = takewhile(lambda one: one is not profile, element.iterancestors())
        return any(_PERSON.search(name) or _ASIDE.search(name) for name in map(tag, within))

    return [one for one in anywhere(profile, tags) if not is_aside(one)]


def _ending(element: Element, *endings: str) -> Iterator[Element]:
    """Profiles prefix the usual names: SL-Session, BundleObjectLanguage."""
    return (one for one in element.iter() if tag(one).endswith(endings))


def _people(profile: Element) -> Iterator[Participant]:
    for element in profile.iter():
        name = tag(element)
        if _PERSON.search(name) and (at(element, "role") or not name.endswith("language")):
            yield from imdi.actors([element])

    for surname in _ending(profile, "familyname"):
        for name_group in islice(surname.iterancestors(), 1):
            if full_name := values([*_ending(name_group, "givenname"), surname]):
                yield Participant(" ".join(full_name), is_speaker=False)


def _languages(profile: Element) -> Iterator[LanguageClaim]:
    """Those of the content, never those that an actor knows or a description is written in."""
    for element in _ending(profile, "subjectlanguage", "objectlanguage", "contentlanguage"):
        name = values([element, *_ending(element, "name")])
        iso = values(_ending(element, "iso6393code", "iso6393"))
        glottocode = values(_ending(element, "glottocode", "glottologcode"))
        if name or iso or glottocode:
            yield LanguageClaim(*("".join(texts[:1]) for texts in (name, iso, glottocode)))
