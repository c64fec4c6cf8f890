"""Follow an annotation file's media links, which mostly name another computer, into the archive."""

import posixpath
import re
from dataclasses import dataclass
from urllib.parse import unquote

from corpus.pipeline.annotations.model import MediaLink
from corpus.pipeline.audio.formats import VIDEO_SUFFIXES
from corpus.pipeline.pairing.files import Files, MediaFile, TranscriptFile
from corpus.pipeline.pairing.names import Name, caseless, media_in_name
from corpus.pipeline.pairing.places import are_sibling_folders, place_of

_FILE_SCHEME = re.compile(r"^file:/*(?=\.)|^file:", re.IGNORECASE)  # ELAN also wrote file:/./x.wav


@dataclass(frozen=True, slots=True)
class Link:
    name: Name
    is_video: bool
    origin_ms: int
    found: tuple[MediaFile, ...]  # the files that it most plausibly means
    by_path: bool  # its folders lead there, and not just its file name
    is_near: bool  # found by its path or at the annotation file's home
    extracted_from: tuple[MediaFile, ...]


def follow_links(source: TranscriptFile, files: Files) -> list[Link]:
    links = list(source.transcript.links)

    # SayMore names the file that it annotates in the EAF's own name. Its link may still name the
    # video from which that was converted.
    named = media_in_name(source.file_name)
    if named and not any(_paths(link.url)[-1].endswith(caseless(named)) for link in links):
        origin = links[0].origin_ms if len(links) == 1 else 0
        links.append(MediaLink(named, origin_ms=origin))

    return [_follow(link, source, files) for link in links if link.url or link.relative_url]


def _follow(link: MediaLink, source: TranscriptFile, files: Files) -> Link:
    paths = [path for url in (link.relative_url, link.url) if url for path in _paths(url)]
    file_name = posixpath.basename(paths[-1])
    found, by_path = _find(paths, source, files)

    parents = _find(_paths(link.extracted_from), source, files)[0] if link.extracted_from else []
    return Link(
        name=files.recording_name(file_name),
        is_video=file_name.endswith(VIDEO_SUFFIXES),
        origin_ms=link.origin_ms,
        found=tuple(found),
        by_path=by_path,
        is_near=by_path or any(file.place.home == source.place.home for file in found),
        extracted_from=tuple(parents),
    )


def _paths(url: str) -> list[str]:
    """As written, then decoded: ELAN leaves a % in a name as it is, and other tools encode."""
    path = _FILE_SCHEME.sub("", url.strip().replace("\\", "/"))
    return [caseless(path), caseless(unquote(path))] if "%" in path else [caseless(path)]


def _find(paths: list[str], source: TranscriptFile, files: Files) -> tuple[list[MediaFile], bool]:
    folder = caseless(source.place.folder)
    for path in paths:
        if found := files.at_path.get(posixpath.normpath(posixpath.join(folder, path))):
            return found, True

    for path in paths:
        link_folder, file_name = posixpath.split(path)
        name = files.recording_name(file_name)
        named = [
            file
            for file in files.named_near(source.place, name.tokens)
            if file.name.tokens == name.tokens
        ]

        if at_home := [file for file in named if file.place.home == source.place.home]:
            return _closest(at_home, file_name, source), False
        if on_path := [file for file in named if _leads_to(link_folder, file, source)]:
            return _closest(on_path, file_name, source), True
        if named:
            return named, False

    return [], False


def _closest(named: list[MediaFile], file_name: str, source: TranscriptFile) -> list[MediaFile]:
    """The very file if it is there, else those of its kind: a WAV may have become an Ogg."""
    is_video = file_name.endswith(VIDEO_SUFFIXES)

    def likeness(file: MediaFile) -> tuple[bool, ...]:
        return (
            caseless(file.file_name) == file_name,
            file.media.is_video == is_video,
            file.place is source.place,
        )

    best = max(map(likeness, named))
    return [file for file in named if likeness(file) == best]


def _leads_to(link_folder: str, file: MediaFile, source: TranscriptFile) -> bool:
    """Whether a path on another computer ends in the folder that holds the file here."""
    if not file.place.home or are_sibling_folders(file.place, source.place):
        return False

    in_collection = file.place.collection_key == source.place.collection_key
    tail = file.place.home[-1:] if in_collection else file.place.home
    return place_of(link_folder).home[-len(tail) :] == tail
