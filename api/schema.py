"""The OpenAPI schema, from each route's annotations, docstring and forms."""

import inspect
from functools import cache
from typing import Any, cast

import msgspec
from django import forms
from drf_spectacular.authentication import TokenScheme
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse

from api.bodies import NO_NUL
from api.errors import Error
from api.routing import Endpoint, Route

_ERRORS = {
    400: "A parameter or the body makes no sense.",
    401: "There is no good token.",
    403: "The caller's role or token does not allow it.",
    404: "It does not exist, or the caller may not know of it.",
    409: "It cannot be done as things stand. The message says what to change.",
    429: "Too many requests. `Retry-After` says how long to wait.",
    503: "The database is away or busy. Try again.",
}
_BODY_ERRORS = {413: "The body is too large.", 415: "The body is not sent as JSON."}


class BearerScheme(TokenScheme):  # type: ignore[no-untyped-call]
    target_class = "api.callers.BearerToken"
    name = "token"
    priority = 1


class RouteSchema(AutoSchema):
    @property
    def route(self) -> Route:
        return cast(Endpoint, self.view).routes[self.method]

    def get_operation_id(self) -> str:
        return self.route.function.__name__

    def get_tags(self) -> list[str]:
        return [self.route.tag]

    def get_summary(self) -> str:
        return self._paragraphs()[0].removesuffix(".")

    def get_description(self) -> str:  # type: ignore[override]
        return "\n\n".join(self._paragraphs()[1:])

    def get_auth(self) -> list[Any]:
        return [*super().get_auth(), *([{}] if self.route.is_public else [])]

    def get_override_parameters(self) -> list[Any]:
        in_path = [
            OpenApiParameter(name, self._schema_of(hint), OpenApiParameter.PATH)
            for name, hint in self.route.hints.items()
            if name not in ("request", "body", "return") and hint is not int
        ]
        in_query = [
            OpenApiParameter(name, _values(one), required=one.required, description=one.help_text)
            for name, one in self.route.fields.items()
        ]
        return in_path + in_query

    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        """As in a page's address, a filter that is left empty is no filter."""
        operation = super().get_operation(*args, **kwargs)
        for parameter in (operation or {}).get("parameters", []):
            if (
                parameter["in"] == "query"
                and self.method == "GET"
                and not parameter.get("required")
            ):
                parameter["allowEmptyValue"] = True
        return operation

    def _get_request_body(self, direction: str = "request") -> dict[str, Any] | None:
        if self.route.takes:
            file = {"schema": {"type": "string", "format": "binary"}}
            return {"required": True, "content": {self.route.takes: file}}
        if not (body := self.route.hints.get("body")):
            return None
        return {
            "required": True,
            "content": {"application/json": {"schema": self._schema_of(body)}},
        }

    def get_response_serializers(self) -> Any:
        route, responses = self.route, dict[Any, OpenApiResponse]()
        if route.media_type:
            responses[200, route.media_type] = OpenApiResponse(OpenApiTypes.BINARY, "The file.")
        elif route.hints["return"] is type(None):
            responses[204] = OpenApiResponse(None, "Done.")
        else:
            responses[route.status] = OpenApiResponse(
                self._schema_of(route.hints["return"]), "Done."
            )

        error = self._schema_of(Error)
        errors = _ERRORS | (_BODY_ERRORS if "body" in route.hints else {})
        return responses | {status: OpenApiResponse(error, why) for status, why in errors.items()}

    def _paragraphs(self) -> list[str]:
        return (inspect.getdoc(self.route.function) or "").split("\n\n")

    def _schema_of(self, hint: Any) -> dict[str, Any]:
        (schema,), parts = _described(hint)
        for name, part in parts.items():
            component = ResolvedComponent(name, ResolvedComponent.SCHEMA, part, name)  # type: ignore[no-untyped-call]
            self.registry.register_on_missing(component)
            if self.registry[component].schema != part:
                raise TypeError(f"Two bodies are named {name}.")
        return schema


@cache
def document() -> dict[str, Any]:
    return dict(SchemaGenerator().get_schema(public=True))  # type: ignore[no-untyped-call]


@cache
def _described(hint: Any) -> tuple[tuple[dict[str, Any], ...], dict[str, Any]]:
    return msgspec.json.schema_components([hint], ref_template="#/components/schemas/{name}")


def _values(field: forms.Field) -> dict[str, Any]:
    limits: dict[str, Any]
    match field:
        case forms.ChoiceField():
            return {"type": "string", "enum": [value for value, _ in field.widget.choices]}
        case forms.IntegerField():
            kind = "number" if isinstance(field, forms.FloatField) else "integer"
            limits = {"type": kind, "minimum": field.min_value, "maximum": field.max_value}
        case forms.CharField():
            limits = {"type": "string", "pattern": NO_NUL, "maxLength": field.max_length}
        case _:
            raise TypeError(f"The schema cannot describe a {type(field).__name__}.")
    return {name: limit for name, limit in limits.items() if limit is not None}
