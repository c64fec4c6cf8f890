"""Parts of answers that several subjects share."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from msgspec import Struct

from api.bodies import fetched, shaped
from corpus import accounting
from corpus.statistics import portraits
from review import oversight


class Totals(Struct):
    hours: float
    segments: int
    languages: int
    families: int
    without_iso639_3: int
    without_coordinates: int


class Stretch(Struct):
    """Time under one outcome: `ready`, or a reason for being left out."""

    outcome: str
    label: str
    advice: str
    ms: int
    segments: int


class Credit(Struct):
    """A collection's recordings under one set of terms."""

    collection_id: int
    name: str
    licence: str
    access: str
    steward: str
    recordings: int
    ms: int


class LanguageFacts(Struct):
    code: str
    name: str
    iso639_3: str
    glottocode: str
    family: str
    latitude: float | None
    longitude: float | None


class Recording(Struct):
    id: int
    path: str
    archive_id: int
    collection_id: int
    collection: str
    session_id: int
    session: str
    language: str | None
    language_name: str
    domain: str
    genre: str
    split: str
    duration_ms: int
    access: str
    licence: str


class Tier(Struct):
    id: int
    name: str
    transcript_id: int
    path: str
    recording_id: int | None
    speaker_id: int | None
    label: str
    channel: int | None
    annotations: int
    speech_ms: int
    translation: str
    score: int
    outcome: str
    is_decided: bool


class Check(Struct):
    name: str
    label: str
    explanation: str
    points: int


class Share(Struct):
    """`interval` is a 95% Wilson interval, in percent."""

    hits: int
    total: int
    interval: tuple[float, float] | None


class Outcome(Struct):
    """What happened, for a person to read."""

    message: str


class Link(Struct):
    """It is not shown again."""

    link: str


def recordings_in(rows: QuerySet[Any]) -> list[Recording]:
    return fetched(
        rows,
        Recording,
        path="file__path",
        collection_id="session__collection",
        collection="session__collection__name",
        session="session__name",
        language="language__code",
        split="session__split",
    )


def tiers_in(rows: QuerySet[Any]) -> list[Tier]:
    return fetched(
        rows,
        Tier,
        transcript_id="annotation_file",
        path="annotation_file__file__path",
        recording_id="annotation_file__recording",
    )


def credits_of(recordings: QuerySet[Any]) -> list[Credit]:
    sources = portraits.sources_of(recordings)
    return [shaped(one, Credit, collection_id=one["collection"]) for one in sources]


def stretches(lines: Iterable[accounting.Line]) -> list[Stretch]:
    return [
        Stretch(one.reason.value, one.reason.label, one.reason.advice, one.ms, one.segments)
        for one in lines
    ]


def share_of(share: oversight.Share) -> Share:
    return Share(share.hits, share.total, share.interval if share.total else None)


def time_in(account: accounting.Account) -> list[Stretch]:
    return stretches([account.ready, *account.left_out])
