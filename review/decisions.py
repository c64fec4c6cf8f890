"""Recording what people decide. Each decision leaves its queue at once; a build then applies it."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet

from corpus import segments
from corpus.catalogue.rulings import OF_ITS_OWN
from corpus.models import (
    AnnotationFile,
    Archive,
    Collection,
    Decision,
    Recording,
    Segment,
    Tier,
    User,
)
from corpus.pipeline import languages
from corpus.pipeline.errors import Refusal
from corpus.pipeline.metadata.access import parse_access
from corpus.pipeline.metadata.cells import statement_from
from corpus.pipeline.metadata.columns import CORRECTABLE
from corpus.pipeline.metadata.domains import DOMAINS

Kind = Decision.Kind

ACCESS_LEVELS = ("open", "user", "closed")
MAX_VALUE_LENGTH = 4000


@transaction.atomic
def decide_tier(tier: Tier, seen: str, accept: bool, author: User) -> None:
    """`seen` is the digest of what the person was shown, here and below."""
    _check_seen(seen, tier.digest)
    annotated = tier.annotation_file
    Decision.objects.create(
        archive_id=annotated.file.archive_id,
        kind=Kind.TIER,
        subject=annotated.key,
        name=tier.name,
        recording_key=annotated.recording.key if annotated.recording else "",
        digest=tier.digest,
        verdict=_verdict(accept),
        author=author,
    )
    twins = Tier.objects.filter(name=tier.name, digest=tier.digest)
    twins.update(outcome=_verdict(accept), is_decided=True)


@transaction.atomic
def decide_segment(segment: Segment, seen: str, accept: bool, author: User) -> None:
    _check_seen(seen, segment.digest)
    recording = segment.recording
    Decision.objects.create(
        archive_id=recording.archive_id,
        kind=Kind.SEGMENT,
        subject=recording.key,
        name=segment.tier.name if segment.tier else "",
        recording_key=recording.key,
        start_ms=segment.start_ms,
        end_ms=segment.end_ms,
        digest=segment.digest,
        verdict=_verdict(accept),
        author=author,
    )
    segmented = Recording.objects.filter(key=recording.key).exclude(segmented="")
    segments.refresh({recording.pk, *segmented.values_list("pk", flat=True)})


@transaction.atomic
def decide_quality(recording: Recording, seen: str, accept: bool, author: User) -> None:
    _check_seen(seen, recording.file.digest)
    _on_recording(recording, Kind.QUALITY, recording.file.digest, _verdict(accept), author)
    Recording.objects.filter(pk=recording.pk).update(quality=_verdict(accept))


@transaction.atomic
def choose_pairing(
    annotated: AnnotationFile, seen: str, recording: Recording | None, author: User
) -> None:
    """With no recording, it belongs to none."""
    _check_seen(seen, annotated.links_digest)
    key = recording.key if recording else ""
    Decision.objects.create(
        archive_id=annotated.file.archive_id,
        kind=Kind.PAIRING,
        subject=annotated.key,
        recording_key=key,
        digest=annotated.links_digest,
        verdict=key,
        author=author,
    )
    AnnotationFile.objects.filter(pk=annotated.pk).update(state=AnnotationFile.State.DECIDED)


@transaction.atomic
def choose_version(recording: Recording, seen: str, version: AnnotationFile, author: User) -> None:
    _check_seen(seen, recording.versions_digest)
    _on_recording(recording, Kind.VERSION, recording.versions_digest, version.key, author)
    Recording.objects.filter(pk=recording.pk).update(preferred_version=version.key)


@transaction.atomic
def settle_language(collection: Collection, name: str, code: str, author: User) -> None:
    """Say which language a collection means by an ambiguous name."""
    language = languages.by_code(code)
    if not language and code != OF_ITS_OWN:
        raise Refusal(f"{code!r} is not an ISO 639-3 code or a glottocode.")

    verdict = language.code if language else code
    _on_term(collection.archive, Kind.LANGUAGE, collection.pk, name, verdict, author)
    waiting = Recording.objects.filter(session__collection=collection, language_name=name)
    waiting.update(language_candidates=[])


def map_access(archive: Archive, term: str, level: str, author: User) -> None:
    if level not in ("", *ACCESS_LEVELS):
        raise Refusal("Access is open, user or closed.")
    _on_term(archive, Kind.ACCESS, archive.pk, term, level, author)


def map_genre(archive: Archive, genre: str, domain: str, author: User) -> None:
    if domain not in ("", *DOMAINS):
        raise Refusal(f"{domain!r} is not one of the domains.")
    _on_term(archive, Kind.GENRE, archive.pk, genre, domain, author)


@transaction.atomic
def correct(
    recordings: QuerySet[Recording], values: Iterable[tuple[str, str]], author: User
) -> int:
    """Set sheet columns over all metadata. An empty value takes a correction back."""
    values = [(column, value.strip()) for column, value in values]
    for column, value in values:
        if column not in CORRECTABLE:
            raise Refusal(f"{column!r} is not a field that can be corrected.")
        if len(value) > MAX_VALUE_LENGTH:
            raise Refusal(f"A value can have at most {MAX_VALUE_LENGTH:,} characters.")
        if column == "access" and value and not parse_access(value):
            raise Refusal(f"Access is Open, User or Closed, not {value!r}.")
        statement_from({column: value}, "")  # refuses a value that a sheet could not hold

    targets = list(recordings.values_list("archive", "key", "restriction"))
    Decision.objects.bulk_create(
        Decision(
            archive_id=archive_id,
            kind=Kind.FIELD,
            subject=key,
            name=column,
            recording_key=key,
            digest=restriction if column == "access" else "",
            verdict=value,
            author=author,
        )
        for archive_id, key, restriction in targets
        for column, value in values
    )
    return len(targets)


def _on_recording(
    recording: Recording, kind: Kind, digest: str, verdict: str, author: User
) -> None:
    Decision.objects.create(
        archive_id=recording.archive_id,
        kind=kind,
        subject=recording.key,
        recording_key=recording.key,
        digest=digest,
        verdict=verdict,
        author=author,
    )


def _on_term(
    archive: Archive, kind: Kind, subject: int, term: str, verdict: str, author: User
) -> None:
    Decision.objects.create(
        archive=archive, kind=kind, subject=str(subject), name=term, verdict=verdict, author=author
    )


def _check_seen(seen: str, digest: str) -> None:
    if seen != digest:
        raise Refusal("It has changed since this page was loaded. Look again, then decide.")


def _verdict(accept: bool) -> str:
    return "accept" if accept else "reject"
