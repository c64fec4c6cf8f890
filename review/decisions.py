"""Entering decisions in the log. Each leaves its queue at once; a build then applies it."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet

from corpus.models import AnnotationFile, Archive, Collection, Decision, Recording, Tier
from corpus.pipeline.checks.confidence import CHECKS
from corpus.pipeline.errors import Refusal
from corpus.pipeline.metadata.access import parse_access
from corpus.pipeline.metadata.cells import statement_from
from corpus.pipeline.metadata.columns import CORRECTABLE
from corpus.pipeline.metadata.domains import DOMAINS
from corpus.segments.derive import refresh
from corpus.tallies.keeping import retally
from review.models import Action

Kind = Decision.Kind

ACCESS_LEVELS = ("open", "user", "closed")
MAX_VALUE_LENGTH = 4000


def verdict_of(accept: bool) -> str:
    return "accept" if accept else "reject"


def on_recording(recording: Recording, kind: Kind, **fields: object) -> Decision:
    key = recording.key
    return Decision(
        archive_id=recording.archive_id, kind=kind, subject=key, recording_key=key, **fields
    )


def decide_tier(action: Action, tier: Tier, accept: bool, translation: str | None = None) -> None:
    """`translation` names the tier that translates it, if the person said; it may be empty."""
    annotated = tier.annotation_file
    action.log(
        Decision(
            archive_id=annotated.file.archive_id,
            kind=Kind.TIER,
            subject=annotated.key,
            name=tier.name,
            recording_key=annotated.recording.key if annotated.recording else "",
            digest=tier.digest,
            verdict=verdict_of(accept),
            detail={
                "traits": tier.traits,
                "annotations": tier.annotations,
                "translation": translation,
            },
        )
    )
    twins = Tier.objects.filter(
        name=tier.name, digest=tier.digest, annotation_file__collection=annotated.collection_id
    )
    marked = {} if translation is None else {"translation": translation}
    action.set(twins, outcome=verdict_of(accept), is_decided=True, **marked)


def decide_quality(action: Action, recording: Recording, accept: bool) -> None:
    verdict = verdict_of(accept)
    action.log(on_recording(recording, Kind.QUALITY, digest=recording.file.digest, verdict=verdict))
    action.set(Recording.objects.filter(pk=recording.pk), quality=verdict)
    retally(Recording.objects.filter(pk=recording.pk))


def choose_pairing(action: Action, annotated: AnnotationFile, recording: Recording | None) -> None:
    """With no recording, it belongs to none."""
    key = recording.key if recording else ""
    action.log(
        Decision(
            archive_id=annotated.file.archive_id,
            kind=Kind.PAIRING,
            subject=annotated.key,
            recording_key=key,
            digest=annotated.links_digest,
            verdict=key,
        )
    )
    action.set(AnnotationFile.objects.filter(pk=annotated.pk), state=AnnotationFile.State.DECIDED)


def choose_version(action: Action, recording: Recording, version: AnnotationFile) -> None:
    judged = recording.versions_digest
    action.log(on_recording(recording, Kind.VERSION, digest=judged, verdict=version.key))
    action.set(Recording.objects.filter(pk=recording.pk), preferred_version=version.key)


def settle_language(action: Action, collection: Collection, name: str, code: str) -> None:
    """Say which language a collection means by an ambiguous name: a code, or OF_ITS_OWN."""
    action.log(_on_term(collection.archive, Kind.LANGUAGE, collection.pk, name, code))
    waiting = Recording.objects.filter(session__collection=collection, language_name=name)
    action.set(waiting, language_candidates=[])


def dismiss_check(action: Action, collection: Collection, name: str, dismiss: bool) -> None:
    if name not in CHECKS:
        raise Refusal(f"There is no check named “{name}”.")
    verdict = "dismissed" if dismiss else ""
    action.log(_on_term(collection.archive, Kind.CHECK, collection.pk, name, verdict))

    flagged = Q(segments__has_speech=False) | Q(segments__text_checks__gt="")
    flagged |= Q(segments__sound_checks__gt="")
    own = Recording.objects.filter(session__collection=collection).values_list("pk", flat=True)
    refresh({*own.filter(flagged).distinct(), *own.filter(findings__name=name).distinct()})


def map_access(action: Action, archive: Archive, term: str, level: str) -> None:
    if level not in ("", *ACCESS_LEVELS):
        raise Refusal("Access is open, user or closed.")
    action.log(_on_term(archive, Kind.ACCESS, archive.pk, term, level))


def map_genre(action: Action, archive: Archive, genre: str, domain: str) -> None:
    if domain not in ("", *DOMAINS):
        raise Refusal(f"“{domain}” is not one of the domains.")
    action.log(_on_term(archive, Kind.GENRE, archive.pk, genre, domain))


def correct(
    action: Action, recordings: QuerySet[Recording], values: Iterable[tuple[str, str]]
) -> int:
    """Set sheet columns over all metadata. An empty value takes a correction back."""
    values = [(column, value.strip()) for column, value in values]
    for column, value in values:
        if column not in CORRECTABLE:
            raise Refusal(f"“{column}” is not a field that can be corrected.")
        if len(value) > MAX_VALUE_LENGTH:
            raise Refusal(f"A value can have at most {MAX_VALUE_LENGTH:,} characters.")
        if column == "access" and value and not parse_access(value):
            raise Refusal(f"Access is Open, User or Closed, not “{value}”.")
        statement_from({column: value}, "")  # refuses a value that a sheet could not hold

    targets = list(recordings.only("archive", "key", "restriction"))
    action.log(
        *(
            on_recording(
                recording, Kind.FIELD, name=column, digest=recording.restriction, verdict=value
            )
            for recording in targets
            for column, value in values
        )
    )
    return len(targets)


def _on_term(archive: Archive, kind: Kind, subject: int, term: str, verdict: str) -> Decision:
    return Decision(archive=archive, kind=kind, subject=str(subject), name=term, verdict=verdict)
