"""The material that a removal request is about, as it is sent and shown."""

from typing import Annotated, Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from msgspec import Meta, Struct
from rest_framework.request import Request

from api.bodies import Body, Milliseconds, Text, shaped
from corpus import models
from corpus.pipeline.errors import Refusal
from review import permissions
from review.requests import inbox, references
from review.requests.models import RemovalRequest


class Material(Body):
    """Times count only for a recording, and a missing one is its start or end."""

    scope: Annotated[Text, Meta(description="From `/scopes/`.")]
    start_ms: Milliseconds | None = None
    end_ms: Milliseconds | None = None

    def as_hold(self) -> models.Hold:
        if not (scope := references.unsigned(self.scope)):
            raise Refusal("The scope is not one that was offered.")
        return scope.hold(self.start_ms, self.end_ms)


class Hold(Struct):
    """`kind` names the narrowest of its fields that is set."""

    id: int
    kind: str
    state: str
    collection_id: int
    language: str | None
    speaker: str
    session_id: int | None
    recording_id: int | None
    start_ms: int | None
    end_ms: int | None


def holds_in(rows: QuerySet[Any]) -> list[Hold]:
    return [
        shaped(one, Hold, language=one.language and one.language.code)
        for one in rows.select_related("language").order_by("pk")
    ]


def stewards_request(request: Request, pk: int) -> tuple[RemovalRequest, models.User]:
    user = permissions.steward(request.user)
    return get_object_or_404(inbox.requests_for(user), pk=pk), user
