"""Correcting metadata, and mapping an archive's terms."""

from typing import Annotated, Any, Literal

from django.db.models import QuerySet
from msgspec import Meta, Struct
from rest_framework.request import Request

from api.bodies import Body, Id, Text, shaped
from api.paging import MAX_LIMIT, Page, PageForm, by_id, by_position
from api.routing import Routes
from corpus.gates import Role
from corpus.pipeline.metadata.columns import CORRECTABLE
from corpus.pipeline.metadata.domains import DOMAINS
from corpus.search.recordings import RecordingForm, Selection
from corpus.statistics.scope import ScopeForm
from review import corrections, decisions, permissions, terms

routes = Routes("Metadata")


class Metadata(Struct):
    """By column of the sheet. The next build lays `corrections` over `fields`."""

    recording_id: int
    path: str
    fields: dict[str, str]
    corrections: dict[str, str]


class Correcting(Body):
    recording_ids: Annotated[
        Annotated[list[Id], Meta(min_length=1, max_length=MAX_LIMIT)] | Literal["all"],
        Meta(description="Of those that fit the filters, which to correct."),
    ]
    values: Annotated[
        dict[Literal[tuple(CORRECTABLE)], Text],  # type: ignore[valid-type]
        Meta(min_length=1, description="An empty one takes a correction back."),
    ]


class Corrected(Struct):
    recordings: int


class Term(Struct):
    """`meaning` is empty until it is mapped."""

    table: Literal["access", "genre"]
    text: str
    meaning: str
    recordings: int


class AccessTerm(Body, tag_field="table", tag="access"):
    text: Text
    meaning: Literal[("", *decisions.ACCESS_LEVELS)]  # type: ignore[valid-type]


class Genre(Body, tag_field="table", tag="genre"):
    text: Text
    meaning: Literal[("", *DOMAINS)]  # type: ignore[valid-type]


@routes("GET /metadata/", ScopeForm, RecordingForm, PageForm)
def list_metadata(request: Request) -> Page[Metadata]:
    """The metadata of the recordings that the caller may correct. For stewards."""

    def shown(rows: QuerySet[Any]) -> list[Metadata]:
        wanted = ("archive", "key", "restriction", "fields", "file__path")
        recordings = list(rows.select_related("file").only(*wanted))
        corrected = corrections.corrections_of(recordings)
        return [
            Metadata(one.pk, one.file.path, one.fields, corrected[one.pk]) for one in recordings
        ]

    return by_id(request, _chosen(request), shown)


@routes("POST /metadata/", ScopeForm, RecordingForm)
def correct_metadata(request: Request, body: Correcting) -> Corrected:
    """Correct fields of some recordings, or of all that fit the filters. For stewards."""
    user, chosen = permissions.author(request.user), _chosen(request)
    if body.recording_ids != "all":
        chosen = chosen.filter(pk__in=body.recording_ids)
    return Corrected(corrections.correct_metadata(user, chosen, body.values.items()))


@routes("GET /archives/<id:pk>/terms/", PageForm)
def list_terms(request: Request, pk: int) -> Page[Term]:
    """The access terms and genres that have been mapped, or have yet to be. For admins."""
    archive = permissions.archive(request.user, pk)
    rows = [
        *(("access", one) for one in terms.access_terms(archive)),
        *(("genre", one) for one in terms.genres(archive)),
    ]
    return by_position(request, rows, lambda row: shaped(row[1], Term, table=row[0]))


@routes("POST /archives/<id:pk>/terms/")
def map_term(request: Request, pk: int, body: AccessTerm | Genre) -> None:
    """Say what an access term or a genre means. An empty meaning takes it back. For admins."""
    user = permissions.author(request.user)
    corrections.map_term(user, pk, isinstance(body, AccessTerm), body.text, body.meaning)


def _chosen(request: Request) -> QuerySet[Any]:
    user = permissions.steward(request.user)
    return Selection.parse(request.query_params).recordings(user, Role.STEWARD)
