"""Sessions and speakers."""

from typing import Any

from django.db.models import QuerySet
from msgspec import Struct
from rest_framework.request import Request

from api import shapes
from api.bodies import fetched, shaped
from api.paging import Page, PageForm, by_id, by_key, place_of
from api.routing import Routes
from corpus import models
from corpus.search.recordings import RecordingForm, Selection, visible_recordings
from corpus.statistics import portraits
from corpus.statistics.scope import Scope, ScopeForm
from review import permissions

routes = Routes("Sessions and speakers")


class Session(Struct):
    id: int
    name: str
    public_name: str
    collection_id: int
    collection: str
    split: str


class Speaker(Struct):
    """`public_name` is the one in releases."""

    id: int
    name: str
    public_name: str


class Speech(Speaker):
    ms: int
    segments: int


class SessionDetail(Session):
    speakers: list[Speech]


class SpeakerDetail(Speech):
    recordings: int


class Heard(shapes.Recording):
    """A recording, with how much one speaker says in it."""

    speech_ms: int
    segments: int


@routes("GET /sessions/", ScopeForm, RecordingForm, PageForm)
def list_sessions(request: Request) -> Page[Session]:
    """Sessions that have a recording which fits the filters."""
    recordings = Selection.parse(request.query_params).recordings(request.user).distinct()
    sessions = models.Session.objects.order_by("pk")
    return by_key(
        request, recordings, lambda ids: _sessions(sessions.filter(pk__in=ids)), key="session_id"
    )


@routes("GET /sessions/<id:pk>/")
def get_session(request: Request, pk: int) -> SessionDetail:
    """A session, and who speaks in it. `/recordings/?session=` lists its recordings."""
    found = permissions.session(request.user, pk)
    recordings = visible_recordings(request.user).filter(session=found)
    speakers = [
        Speech(one.pk, one.name, one.public_name, ms, segments)
        for one, ms, segments in portraits.heard_in(recordings)
    ]
    return shaped(found, SessionDetail, collection=found.collection.name, speakers=speakers)


@routes("GET /speakers/", ScopeForm, PageForm)
def list_speakers(request: Request) -> Page[Speaker]:
    """Those who have a transcription in a recording which fits the filters."""
    after, limit = place_of(request)
    heard = portraits.speakers_in(request.user, Scope.parse(request.query_params), after, limit + 1)
    speakers = models.Speaker.objects.filter(pk__in=heard)
    return by_id(request, speakers, lambda rows: fetched(rows, Speaker))


@routes("GET /speakers/<id:pk>/")
def get_speaker(request: Request, pk: int) -> SpeakerDetail:
    """How much a speaker says, in the collections that the caller may see."""
    found = permissions.speaker(request.user, pk)
    speech = portraits.speech_of(request.user, found).values()
    ms, segments = (sum(one[index] for one in speech) for index in (0, 1))
    return shaped(found, SpeakerDetail, ms=ms, segments=segments, recordings=len(speech))


@routes("GET /speakers/<id:pk>/recordings/", PageForm)
def list_speaker_recordings(request: Request, pk: int) -> Page[Heard]:
    """The recordings in which a speaker is heard."""
    speech = portraits.speech_of(request.user, permissions.speaker(request.user, pk))

    def shown(rows: QuerySet[Any]) -> list[Heard]:
        return [
            shaped(one, Heard, speech_ms=speech[one.id][0], segments=speech[one.id][1])
            for one in shapes.recordings_in(rows)
        ]

    return by_id(request, models.Recording.objects.filter(pk__in=speech), shown)


def _sessions(rows: QuerySet[models.Session]) -> list[Session]:
    return fetched(rows, Session, collection="collection__name")
