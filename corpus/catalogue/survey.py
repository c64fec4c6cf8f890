"""Working out, before anything is stored, what an archive's files amount to."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import msgspec

from corpus.catalogue.rulings import Kind, Rulings
from corpus.models import AnnotationFile, Archive, Rendition, SourceFile
from corpus.pipeline.audio.formats import AudioInfo
from corpus.pipeline.digests import digest
from corpus.pipeline.files import FileKind
from corpus.pipeline.identity import keys_of_files
from corpus.pipeline.metadata.describe import Describer, Description
from corpus.pipeline.outline import Outline
from corpus.pipeline.pairing.match import match_files
from corpus.pipeline.pairing.model import Media, Pairing, Take, Transcript
from corpus.pipeline.pairing.places import place_of
from corpus.pipeline.settings import Settings


@dataclass
class Annotated:
    """An annotation file, and the recording that it goes with."""

    key: str
    file: SourceFile
    outline: Outline
    pairing: Pairing = field(init=False)
    collection: str = field(init=False)
    holding: "Holding | None" = None  # set when it is paired, or overruns its match

    @property
    def links_digest(self) -> str:
        return digest(self.outline.links)


@dataclass
class Holding:
    """A recording, with its files and its metadata."""

    key: str
    take: Take
    renditions: list[SourceFile]
    annotated: list[Annotated] = field(default_factory=list)
    description: Description = field(init=False)
    collection: str = field(init=False)
    session: str = field(init=False)

    @property
    def paths(self) -> list[str]:
        return [*self.take.renditions, *(annotated.file.path for annotated in self.annotated)]


def survey(
    archive: Archive,
    files: Sequence[SourceFile],
    describer: Describer,
    rulings: Rulings,
    settings: Settings,
) -> tuple[list[Holding], list[Annotated]]:
    sound = [file for file in files if not file.fault]
    media = {file.path: file for file in sound if file.kind == FileKind.MEDIA}
    annotated = _identify(archive, [file for file in sound if file.kind == FileKind.ANNOTATION])
    seen = list(
        Rendition.objects.filter(recording__archive=archive).values_list(
            "file__path", "digest", "recording__key"
        )
    )

    matching = match_files(
        [_as_media(file, describer) for file in media.values()],
        [_as_transcript(one, describer) for one in annotated],
        archive.name,
        settings.pairing,
        _chosen_pairings(annotated, media, seen, rulings),
    )

    takes = sorted(matching.takes, key=lambda take: take.renditions)
    groups = [[(path, media[path].digest) for path in take.renditions] for take in takes]
    holdings = {
        take.renditions[0]: Holding(key, take, [media[path] for path in take.renditions])
        for key, take in zip(keys_of_files(groups, seen), takes, strict=True)
    }

    for one in annotated:
        one.pairing = matching.pairings[one.file.path]
        if one.pairing.state in ("paired", "overrun"):
            one.holding = holdings[one.pairing.candidates[0].path]
            one.holding.annotated.append(one)

    _describe(list(holdings.values()), describer, rulings)
    for one in annotated:
        one.collection = (
            one.holding.collection
            if one.holding
            else describer.describe([one.file.path], {}).collection
            or place_of(posixpath.dirname(one.file.path)).collection
            or archive.name
        )
    return list(holdings.values()), annotated


def _identify(archive: Archive, files: list[SourceFile]) -> list[Annotated]:
    seen = AnnotationFile.objects.filter(file__archive=archive)
    keys = keys_of_files(
        [[(file.path, file.digest)] for file in files],
        seen.values_list("file__path", "digest", "key"),
    )
    return [
        Annotated(key, file, msgspec.convert(file.facts, Outline))
        for key, file in zip(keys, files, strict=True)
    ]


def _as_media(file: SourceFile, describer: Describer) -> Media:
    info = msgspec.convert(file.facts, AudioInfo)
    return Media(
        path=file.path,
        digest=file.digest,
        duration_ms=info.duration_ms,
        sample_rate=info.sample_rate,
        is_lossless=info.is_lossless,
        is_video=info.is_video,
        session=describer.session_of(file.path),
    )


def _as_transcript(one: Annotated, describer: Describer) -> Transcript:
    path = one.file.path
    return Transcript(path, one.outline.links, one.outline.end_ms, describer.session_of(path))


def _chosen_pairings(
    annotated: list[Annotated],
    media: dict[str, SourceFile],
    seen: list[tuple[str, str, str]],
    rulings: Rulings,
) -> dict[str, str]:
    """People choose a recording by its key, and pairing goes by path."""
    verdicts = {
        one.file.path: verdict
        for one in annotated
        if (verdict := rulings.verdict(Kind.PAIRING, one.key, one.links_digest)) is not None
    }
    if not verdicts:
        return {}

    keys = keys_of_files([[(path, file.digest)] for path, file in media.items()], seen)
    paths = dict(zip(keys, media, strict=True)) | {"": ""}
    return {path: paths[key] for path, key in verdicts.items() if key in paths}


def _describe(holdings: list[Holding], describer: Describer, rulings: Rulings) -> None:
    bundles = defaultdict(list)
    for holding in holdings:
        bundles[holding.take.folder_collection, holding.take.folder_session].append(holding)

    def describe(*together: Holding) -> Description:
        paths = [path for holding in together for path in holding.paths]
        return describer.describe(paths, rulings.by_name(Kind.FIELD, together[0].key))

    for (collection, session), bundle in bundles.items():
        for holding in bundle:
            holding.description = describe(holding)
        sources = [one for one in bundle if one.take.role == "source" and one.description.origins]

        for holding in bundle:
            # A respeaking, or a second track that the metadata leaves out, has its source's terms.
            if sources and (holding.take.role != "source" or not holding.description.origins):
                holding.description = describe(holding, *sources)

            holding.collection = holding.description.collection or collection
            holding.session = holding.description.session or session
