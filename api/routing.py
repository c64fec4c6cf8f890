"""Endpoints are functions. Their annotations give the body that they take and what they answer."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, get_type_hints

from django import forms
from django.http import HttpResponseBase
from django.urls import URLPattern, path, register_converter
from django.urls.converters import IntConverter
from rest_framework.exceptions import ParseError
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.bodies import received

Function = TypeVar("Function", bound=Callable[..., Any])


class _IdConverter(IntConverter):
    regex = "[0-9]{1,15}"  # a database refuses to compare more


register_converter(_IdConverter, "id")


@dataclass(frozen=True)
class Route:
    tag: str
    method: str
    path: str
    function: Callable[..., Any]
    filters: Sequence[type[forms.Form]] = ()  # all that its query string may hold
    is_public: bool = False
    status: int = 200  # or 204, where it answers nothing
    media_type: str = ""  # of a download
    takes: str = ""  # the media type of an upload, which its function reads from the request

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.function, include_extras=True)

    @cached_property
    def fields(self) -> dict[str, forms.Field]:
        return {name: one for form in self.filters for name, one in form.base_fields.items()}

    def answer(self, request: Request, arguments: dict[str, Any]) -> HttpResponseBase:
        self._check_query(request)
        if "body" in self.hints:
            if not request.stream:
                raise ParseError("The body is missing. For all its defaults, send {}.")
            arguments = arguments | {"body": received(request.data, self.hints["body"])}

        result = self.function(request, **arguments)
        if isinstance(result, HttpResponseBase):
            return result
        return Response(result, 204 if result is None else self.status)

    def _check_query(self, request: Request) -> None:
        """Passing over a misspelt or repeated filter would give other rows than were asked for."""
        for name, values in request.query_params.lists():
            if name not in self.fields:
                known = ", ".join(self.fields) or "none"
                raise ParseError(f"{name[:50]}: There is no such parameter. It takes {known}.")
            if len(values) > 1:
                raise ParseError(f"{name}: Give it once.")
            if not values[0].strip() and request.method not in SAFE_METHODS:
                raise ParseError(f"{name}: It is empty, which would choose everything.")


class Routes(list[Route]):
    """One module's, under one heading in the schema."""

    def __init__(self, tag: str) -> None:
        self.tag = tag

    def __call__(
        self, request_line: str, *filters: type[forms.Form], **options: Any
    ) -> Callable[[Function], Function]:
        method, address = request_line.split()

        def add(function: Function) -> Function:
            address_in_v1 = address.removeprefix("/")
            self.append(Route(self.tag, method, address_in_v1, function, filters, **options))
            return function

        return add


class Endpoint(APIView):
    routes: dict[str, Route] = {}  # by method

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A player that accepts only audio should still hear what went wrong."""
        return super().perform_content_negotiation(request, force=True)

    def answer(self, request: Request, **arguments: Any) -> HttpResponseBase:
        method = "GET" if request.method == "HEAD" else str(request.method)
        return self.routes[method].answer(request, arguments)


def as_patterns(routes: Iterable[Route]) -> list[URLPattern]:
    by_path: dict[str, dict[str, Route]] = defaultdict(dict)
    for route in routes:
        by_path[route.path][route.method] = route

    patterns = []
    for address, own in by_path.items():
        handlers = {method.lower(): Endpoint.answer for method in own}
        methods = [*handlers, "head"] if "get" in handlers else [*handlers]
        members = {"routes": own, "http_method_names": methods, **handlers}
        view: type[Endpoint] = type("Endpoint", (Endpoint,), members)
        patterns.append(path(address, view.as_view()))
    return patterns
