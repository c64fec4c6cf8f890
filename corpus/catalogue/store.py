"""Putting the catalogue together and storing it."""

from collections.abc import Sequence
from dataclasses import dataclass

from corpus import algorithms
from corpus.catalogue import tiers as tier_rows
from corpus.catalogue.descriptions import describe_alone, describe_holdings
from corpus.catalogue.names import gather_people
from corpus.catalogue.recordings import Shelves, shelve
from corpus.catalogue.rulings import Kind, Rulings
from corpus.catalogue.speakers import drop_missing_channels, name_speakers
from corpus.catalogue.survey import Holding, survey
from corpus.models import (
    AnnotationFile,
    Archive,
    Language,
    Recording,
    Rendition,
    SourceFile,
    Speaker,
    Tier,
)
from corpus.pipeline.digests import digest
from corpus.pipeline.files import FileKind
from corpus.pipeline.metadata.describe import Describer
from corpus.pipeline.reasons import Reason
from corpus.pipeline.settings import Settings
from corpus.rows import by_ids, upsert

# Later stages write these.
_NOT_CATALOGUED = (
    "is_held",
    "removed",
    "compared",
    "segmented",
    "sound",
    "clipped",
    "measured",
    "snr",
    "c50",
    "quality",
    "untranscribed_ms",
)


@dataclass
class Catalogue:
    archive: Archive
    shelves: Shelves
    renditions: list[Rendition]
    annotation_files: list[AnnotationFile]
    tiers: list[Tier]
    speakers: list[Speaker]
    notices: list[tuple[str, str]]


def assemble(
    archive: Archive,
    sources: Sequence[SourceFile],
    describer: Describer,
    rulings: Rulings,
    settings: Settings,
) -> Catalogue:
    holdings, annotated = survey(archive, sources, describer, rulings, settings)
    describe_holdings(holdings, describer, rulings)
    for one in annotated:
        one.collection = (
            one.holding.collection
            if one.holding
            else describe_alone(one.file.path, describer, archive.name)[0]
        )

    tiers = tier_rows.judge(annotated, rulings, settings)
    for one in annotated:
        tier_rows.settle_overrun(one, tiers[one.key], settings)

    people = gather_people(holdings, annotated, tiers, describer)
    for file in sources:
        if file.fault and file.kind == FileKind.MEDIA:
            people.add_description(*describe_alone(file.path, describer, archive.name))

    shelves = shelve(archive, holdings, annotated, people, rulings)
    files = tier_rows.annotation_files(annotated, holdings, shelves)
    for key, own in tiers.items():
        for tier in own:
            tier.annotation_file = files[key]

    used = {one.key: _used_tiers(one, shelves.recordings[one.key], tiers) for one in holdings}
    speakers = name_speakers(archive, holdings, used, shelves)
    notices = describer.warnings() + drop_missing_channels(holdings, used)

    ties = [one.pairing for one in annotated if one.pairing.state == "tie"]
    disputed = {candidate.path for pairing in ties for candidate in pairing.candidates}
    everywhere = digest(shelves.private_names)
    names = {
        name: digest(one.private_names, everywhere) for name, one in shelves.collections.items()
    }
    method = digest(
        (algorithms.SEGMENTS, algorithms.SOUND),
        (settings.segments, settings.pairing.max_overrun_ms, settings.audio),
    )

    for holding in holdings:
        recording, own = shelves.recordings[holding.key], used[holding.key]
        recording.set_names()
        recording.rest_reason = _rest_reason(holding, tiers, disputed)
        _key_by_inputs(recording, own, method + (names[holding.collection] if own else ""), rulings)

    renditions = [
        Rendition(file=file, recording=shelves.recordings[holding.key], digest=file.digest)
        for holding in holdings
        for file in holding.renditions
    ]
    every_tier = [tier for own in tiers.values() for tier in own]
    return Catalogue(
        archive, shelves, renditions, list(files.values()), every_tier, speakers, notices
    )


def store(catalogue: Catalogue) -> None:
    """What has gone keeps its row, so that it finds its key and decisions if it comes back."""
    archive, shelves = catalogue.archive, catalogue.shelves
    own = Archive.objects.filter(pk=archive.pk)
    own.update(notices=catalogue.notices, private_names=shelves.private_names)

    upsert(Language.objects.all(), list(shelves.languages.values()), match=["code"])
    upsert(
        archive.collections.all(),
        list(shelves.collections.values()),
        match=["name"],
        keep=["double_review", "has_public_statistics"],
    )
    upsert(archive.sessions.all(), list(shelves.sessions.values()), match=["key"])
    upsert(archive.speakers.all(), catalogue.speakers, match=["key"])

    recordings = list(shelves.recordings.values())
    gone = upsert(archive.recordings.all(), recordings, match=["key"], keep=_NOT_CATALOGUED)
    for rows in by_ids(archive.recordings.all(), gone):
        rows.update(exclusion=Reason.GONE)
        rows.filter(file__is_present=True).exclude(file__fault="").update(exclusion=Reason.DAMAGED)
    upsert(Rendition.objects.filter(file__archive=archive), catalogue.renditions, match=["file"])

    files = AnnotationFile.objects.filter(file__archive=archive)
    for some in by_ids(files, upsert(files, catalogue.annotation_files, match=["file"])):
        some.update(state=AnnotationFile.State.GONE, recording=None)

    tiers = Tier.objects.filter(annotation_file__file__archive=archive)
    left = upsert(tiers, catalogue.tiers, match=["annotation_file", "name"])
    for old in by_ids(Tier.objects.all(), left):
        # Their segments are made again even if the same tiers come back under other ids.
        Recording.objects.filter(segments__tier__in=old).update(segmented="")
        old.delete()


def _used_tiers(holding: Holding, recording: Recording, tiers: dict[str, list[Tier]]) -> list[Tier]:
    paired = [one for one in holding.annotated if one.pairing.state == "paired"]
    accepted = [
        tier for one in paired for tier in tiers[one.key] if tier.outcome == Tier.Outcome.ACCEPT
    ]
    return [] if recording.exclusion else accepted


def _rest_reason(holding: Holding, tiers: dict[str, list[Tier]], disputed: set[str]) -> Reason:
    paired = [one for one in holding.annotated if one.pairing.state == "paired"]
    outcomes = {tier.outcome for one in paired for tier in tiers[one.key]}

    if Tier.Outcome.REVIEW in outcomes:
        return Reason.TIER_DOUBTFUL
    if any(one.pairing.state == "mistimed" for one in holding.annotated):
        return Reason.MISTIMED
    if Tier.Outcome.ACCEPT in outcomes:
        return Reason.BETWEEN
    if len(paired) < len(holding.annotated):
        return Reason.MISALIGNED
    if holding.take.renditions[0] in disputed:
        return Reason.PAIRING_DOUBTFUL
    return Reason.NO_TRANSCRIPTION if paired else Reason.UNANNOTATED


def _key_by_inputs(recording: Recording, used: list[Tier], shared: str, rulings: Rulings) -> None:
    recording.versions_digest = digest(sorted({tier.digest for tier in used}))
    preferred = rulings.verdict(Kind.VERSION, recording.key, recording.versions_digest)
    recording.preferred_version = preferred or ""

    tiers = [
        (
            (tier.annotation_file.key, tier.annotation_file.digest, tier.annotation_file.origin_ms),
            (tier.name, tier.translation, tier.writing_system, tier.channel),
            tier.speaker and (tier.speaker.key, tier.speaker.name, tier.speaker.public_name),
        )
        for tier in used
    ]
    audio = (recording.file.digest, recording.duration_ms)
    retimed = [(one.key, one.retiming) for tier in used if (one := tier.annotation_file).is_retimed]
    recording.inputs = digest(shared, audio, tiers, recording.rest_reason, preferred, *retimed)
