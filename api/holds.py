"""The material that a removal request is about, as it is sent and shown."""

from typing import Annotated, Any

from django.db.models import QuerySet
from msgspec import Meta, Struct

from api.bodies import Body, Milliseconds, Text, shaped
from corpus import models
from corpus.pipeline.errors import Refusal
from review.requests import references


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
