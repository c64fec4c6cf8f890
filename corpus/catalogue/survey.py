"""Working out, before anything is stored, what an archive's files amount to."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import msgspec
from django.db.models import Q

from corpus.catalogue.rulings import Kind, Rulings
from corpus.catalogue.timings import settle_timings
from corpus.models import AnnotationFile, Archive, Rendition, SourceFile
from corpus.pipeline.audio.formats import AudioInfo
from corpus.pipeline.digests import digest
from corpus.pipeline.files import FileKind
from corpus.pipeline.identity import File, keys_of_files
from corpus.pipeline.metadata.describe import Describer, Description
from corpus.pipeline.outline import Outline
from corpus.pipeline.pairing.model import Candidate, Media, Pairing, Take, Transcript
from corpus.pipeline.realignment.retiming import Proposal
from corpus.pipeline.settings import Settings
from corpus.removal.ledger import WHOLE
from corpus.uploads.apart import match_apart

_RENAMED = ("They were paired before the recording was renamed",)


@dataclass
class Annotated:
    """An annotation file, and the recording that it goes with."""

    key: str
    file: SourceFile
    outline: Outline
    pairing: Pairing = field(init=False)
    collection: str = field(init=False)
    holding: "Holding | None" = None  # set when it is paired, or overruns its match
    proposal: Proposal | None = None
    is_timing_decided: bool = False
    is_retimed: bool = False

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
    event: str = field(init=False)  # sessions with the same one share a split
    restriction: str = field(init=False)  # a digest of the term by which its metadata closes it
    is_oral_translation: bool = field(init=False)

    @property
    def info(self) -> AudioInfo:
        return msgspec.convert(self.renditions[0].facts, AudioInfo)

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

    renditions = Rendition.objects.filter(recording__archive=archive)
    columns = ("file__path", "digest", "recording__duration_ms", "recording__key")
    digests = {file.digest for file in media.values()}
    seen = {
        File(path, content, duration_ms): key
        for path, content, duration_ms, key, removed in renditions.values_list(
            *columns, "recording__removed"
        )
        if content in digests or list(WHOLE) not in removed  # a recorder reuses its file names
    }
    heard = {path: _as_media(file, describer) for path, file in media.items()}
    known_as = {path: File(path, one.digest, one.duration_ms) for path, one in heard.items()}

    chosen = _chosen_pairings(annotated, known_as, seen, rulings)
    transcripts = [_as_transcript(one, describer) for one in annotated]
    matching = match_apart(archive, [*heard.values()], transcripts, settings.pairing, chosen)

    takes = sorted(matching.takes, key=lambda take: take.renditions)
    groups = [[known_as[path] for path in take.renditions] for take in takes]
    holdings = {
        take.renditions[0]: Holding(key, take, [media[path] for path in take.renditions])
        for key, take in zip(keys_of_files(groups, seen), takes, strict=True)
    }

    remembered = _earlier_pairings(archive, holdings)
    for one in annotated:
        one.pairing = matching.pairings[one.file.path]
        if one.pairing.state == "no_audio" and one.file.path not in chosen:
            one.pairing = remembered.get((one.key, one.links_digest), one.pairing)

        if one.pairing.state in ("paired", "overrun"):
            one.holding = holdings[one.pairing.candidates[0].path]
            one.holding.annotated.append(one)

    settle_timings(archive, annotated, rulings)
    return list(holdings.values()), annotated


def _identify(archive: Archive, files: list[SourceFile]) -> list[Annotated]:
    rows = AnnotationFile.objects.filter(file__archive=archive)
    seen = {File(*row[:2]): row[2] for row in rows.values_list("file__path", "digest", "key")}
    keys = keys_of_files([[File(file.path, file.digest)] for file in files], seen)
    return [
        Annotated(key, file, msgspec.convert(file.facts, Outline))
        for key, file in zip(keys, files, strict=True)
    ]


def _earlier_pairings(
    archive: Archive, holdings: dict[str, Holding]
) -> dict[tuple[str, str], Pairing]:
    """For a recording that was renamed, so that nothing points to it any more.

    Whether the annotations still fit it is seen once their tiers are judged.
    """
    paths = {holding.key: path for path, holding in holdings.items()}
    is_settled = Q(state=AnnotationFile.State.PAIRED) | Q(proposal__isnull=False)
    paired = AnnotationFile.objects.filter(is_settled, file__archive=archive)
    rows = paired.values_list("key", "links_digest", "recording__key", "origin_ms")
    return {
        (key, links): Pairing("overrun", (Candidate(paths[recording], origin_ms, 0, _RENAMED),))
        for key, links, recording, origin_ms in rows
        if recording in paths
    }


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
    media: dict[str, File],
    seen: dict[File, str],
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

    keys = keys_of_files([[file] for file in media.values()], seen)
    paths = dict(zip(keys, media, strict=True)) | {"": ""}
    return {path: paths[key] for path, key in verdicts.items() if key in paths}
