"""CMDI 1.1 and 1.2. Every profile has its own tags, so values are found by their usual names."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from corpus.pipeline.errors import BadFile
from corpus.pipeline.languages import LanguageClaim
from corpus.pipeline.metadata import imdi
from corpus.pipeline.metadata.elements import anywhere, at, attribute, tag, value, values
from corpus.pipeline.metadata.people import merged
from corpus.pipeline.metadata.statement import Statement
from corpus.pipeline.xml_files import Element, parse_xml

_RIGHTS = (
    "availability|access|accessrights|accesslevel|rights|license|licence|licensename|licenseurl"
    "|licenseidentifier|licensedescription|distributiontype|restrictionsofuse"
)
_PEOPLE = ("actor", "participant", "speaker")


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
    if at(profile, "mdgroup"):
        return imdi.session_statement(profile, path, "", (), [])

    # The Language Archive's profile is IMDI's without the MDGroup around it.
    named = [one for one in profile.iter() if tag(one).endswith("session")]
    people = [one for one in profile.iter() if any(word in tag(one) for word in _PEOPLE)]
    genres = [", ".join(values(anywhere(profile, name))) for name in ("genre", "subgenre")]

    return Statement(
        path,
        "session",
        collection=value(profile, "project/name", "project/title"),
        session=value((named or [profile])[0], "name", "resourceshortname", "title"),
        steward=value(profile, "project/contact/name|person"),
        languages=_languages(profile),
        genre=": ".join(filter(None, genres)),
        access=imdi.key_terms(list(anywhere(profile, "key"))),
        participants=merged(
            imdi.actors(
                [one for one in people if "language" not in tag(one)[-9:] or at(one, "role")]
            )
        ),
        is_sign=imdi.is_signed(values(anywhere(profile, "modality|modalities"))),
    )


def _languages(profile: Element) -> tuple[LanguageClaim, ...]:
    """Those of the content, never those that an actor knows or a description is written in."""
    if content := at(profile, "content/contentlanguages/contentlanguage"):
        return imdi.subject_languages(content)

    found = []
    for element in anywhere(profile, "subjectlanguage|objectlanguage|contentlanguage"):
        name = values([element, *anywhere(element, "languagename|name|objectlanguagename")])
        iso = values(anywhere(element, "iso6393code|objectlanguageiso6393code"))
        glottocode = values(anywhere(element, "glottocode|objectlanguageglottologcode"))
        if name or iso or glottocode:
            found.append(LanguageClaim(*("".join(texts[:1]) for texts in (name, iso, glottocode))))

    return tuple(dict.fromkeys(found))
