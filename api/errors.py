"""One shape for whatever goes wrong."""

import logging
from typing import Any, Literal

from django.conf import settings
from django.core import exceptions as django
from django.http import Http404
from msgspec import Struct
from rest_framework import exceptions as drf
from rest_framework.response import Response

from corpus.pipeline.errors import BadFile, Refusal
from corpus.pipeline.files import unreadable
from corpus.search.finding import Stopped
from corpus.storage import outage, storage_failure
from review.desk import Stale
from review.editing import NamesPerson
from review.throttle import Throttled

logger = logging.getLogger(__name__)

# The first that fits gives the status and the code.
_KINDS: list[tuple[Any, int, str]] = [
    (django.RequestDataTooBig, 413, "too_large"),
    ((django.BadRequest, django.SuspiciousOperation, drf.ParseError), 400, "invalid"),
    ((drf.NotAuthenticated, drf.AuthenticationFailed), 401, "not_authenticated"),
    ((django.PermissionDenied, drf.PermissionDenied), 403, "forbidden"),
    ((Http404, drf.NotFound), 404, "not_found"),
    (drf.MethodNotAllowed, 405, "method_not_allowed"),
    (drf.UnsupportedMediaType, 415, "not_json"),
    ((Throttled, drf.Throttled), 429, "throttled"),
    (Stale, 409, "stale"),
    (NamesPerson, 409, "names_person"),
    (Stopped, 409, "stopped"),
    (Refusal, 409, "refused"),
    ((BadFile, OSError), 409, "bad_file"),
    (Exception, 500, "server_error"),
]
_CODES = (*(code for *_, code in _KINDS), "unavailable")


class Problem(Struct):
    code: Literal[_CODES]  # type: ignore[valid-type]
    message: str


class Error(Struct):
    error: Problem


def as_response(error: Exception, context: object) -> Response:
    status, code = next(kind[1:] for kind in _KINDS if isinstance(error, kind[0]))
    if status == 500:
        logger.error("The API failed.", exc_info=error)
        if outage(error) or storage_failure(error):
            away = Problem("unavailable", "Tiercel cannot use its database just now.")
            return Response(Error(away), 503, headers={"Retry-After": "5"})

    headers = {}
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    if status == 429:
        seconds = error.seconds if isinstance(error, Throttled) else getattr(error, "wait", None)
        headers["Retry-After"] = str(seconds or 1)
    return Response(Error(Problem(code, _message(error, status))), status, headers=headers)


def _message(error: Exception, status: int) -> str:
    """What is hidden and what does not exist get the very same answer."""
    match error:
        case Http404():
            return "There is nothing here, or you have no role that lets you at it."
        case django.PermissionDenied() if not error.args:
            return "Your role does not allow that."
        case django.RequestDataTooBig():
            return f"A body can have at most {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes."
        case drf.NotAuthenticated():
            return "Send a token, as `Authorization: Bearer TOKEN`."
        case OSError():
            return f"{unreadable(error)} Is the archive's drive connected?"
    return "Something went wrong. The server's log has it." if status == 500 else str(error)
