"""Recordings, with their files, tiers and decisions."""

from datetime import datetime
from typing import Any

from django import forms
from django.db.models import QuerySet
from msgspec import Struct
from rest_framework.request import Request

from api import shapes
from api.bodies import fetched, shaped
from api.paging import Page, PageForm, by_id, by_key, place_of
from api.routing import Routes
from corpus import accounting, models, turns
from corpus.gates import visible_to
from corpus.search.recordings import RecordingForm, Selection
from corpus.statistics.scope import ScopeForm, choice_field, cleaned, id_field
from review import permissions

routes = Routes("Recordings")


class TierForm(forms.Form):
    collection = id_field("A collection's id.")
    recording = id_field("A recording's id.")
    transcript = id_field("An annotation file's id.")
    outcome = choice_field("What became of it.", *models.Tier.Outcome.values)


class ListedRecording(shapes.Recording):
    ready_ms: int


class Transcript(Struct):
    """An annotation file."""

    id: int
    path: str
    state: str
    origin_ms: int


class RecordingDetail(shapes.Recording):
    """`time` adds up to its duration. `files` are its renditions."""

    access_text: str
    steward: str
    permanent_id: str
    snr: float | None
    c50: float | None
    time: list[shapes.Stretch]
    files: list[str]
    metadata_files: list[str]
    transcripts: list[Transcript]
    has_turns: bool


class Decision(Struct):
    id: int
    kind: str
    name: str
    start_ms: int | None
    end_ms: int | None
    summary: str
    author: str
    made_at: datetime


@routes("GET /recordings/", ScopeForm, RecordingForm, PageForm)
def list_recordings(request: Request) -> Page[ListedRecording]:
    """List recordings."""

    def shown(ids: list[int]) -> list[ListedRecording]:
        accounts = accounting.accounts_by_recording(ids)
        rows = shapes.recordings_in(models.Recording.objects.filter(pk__in=ids).order_by("pk"))
        return [shaped(one, ListedRecording, ready_ms=accounts[one.id].ready.ms) for one in rows]

    selection, (after, _) = Selection.parse(request.query_params), place_of(request)
    return by_key(request, selection.recordings(request.user, after=after), shown)


@routes("GET /recordings/<id:pk>/")
def get_recording(request: Request, pk: int) -> RecordingDetail:
    """A recording, and where its time went. `/segments/?recording=` has its transcript."""
    found = permissions.recording(request.user, pk)
    renditions = found.renditions.filter(file__is_present=True).order_by("file__path")
    annotated = found.annotation_files.order_by("file__path")
    return shaped(
        shapes.recordings_in(models.Recording.objects.filter(pk=pk))[0],
        RecordingDetail,
        access_text=found.access_text,
        steward=found.steward,
        permanent_id=found.permanent_id,
        snr=found.figures[0],
        c50=found.figures[1],
        time=shapes.time_in(accounting.accounts_by_recording([pk])[pk]),
        files=list(renditions.values_list("file__path", flat=True)),
        metadata_files=found.metadata_files,
        transcripts=fetched(annotated, Transcript, path="file__path"),
        has_turns=turns.has_turns(found),
    )


@routes("GET /recordings/<id:pk>/decisions/", PageForm)
def list_recording_decisions(request: Request, pk: int) -> Page[Decision]:
    """The decisions that stand on a recording, oldest first."""
    found = permissions.recording(request.user, pk)
    binding = models.Decision.binding(found.archive_id).filter(recording_key=found.key)
    return by_id(request, binding, decisions_in)


@routes("GET /tiers/", TierForm, PageForm)
def list_tiers(request: Request) -> Page[shapes.Tier]:
    """Tiers that have annotations. `/review/tiers/{id}/` gives the reasons for a score."""
    asked = cleaned(TierForm(request.query_params))
    filters = {
        "annotation_file__collection": asked["collection"],
        "annotation_file__recording": asked["recording"],
        "annotation_file": asked["transcript"],
        "outcome": asked["outcome"],
    }
    tiers = models.Tier.objects.filter(
        annotation_file__collection__in=visible_to(request.user), annotations__gt=0
    ).exclude(annotation_file__state=models.AnnotationFile.State.GONE)
    chosen = tiers.filter(**{path: value for path, value in filters.items() if value})
    return by_id(request, chosen, shapes.tiers_in)


def decisions_in(rows: QuerySet[Any]) -> list[Decision]:
    return [shaped(one, Decision, author=str(one.author)) for one in rows.select_related("author")]
