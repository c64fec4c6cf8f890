"""Version 1.0.0 of the tus protocol for resumable uploads, for a browser's session or a token."""

import re
from base64 import b64decode
from typing import Any

from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.http import http_date
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.callers import check_token_allows
from corpus.gates import Role
from corpus.models import Upload
from corpus.pipeline.errors import CannotWrite, Refusal
from corpus.uploads import placing, receiving
from review import permissions

VERSION = "1.0.0"

_ALGORITHMS = ("sha256", "sha1")
_MOST_METADATA = 4096


class _OtherVersion(Refusal):
    pass


class _OtherType(Refusal):
    pass


# The first that fits gives the status. Clients try again after 409 and 423.
_STATUSES = [
    (receiving.OutOfStep, 409),
    (_OtherVersion, 412),
    (receiving.TooLarge, 413),
    (_OtherType, 415),
    (placing.Busy, 423),
    (receiving.Garbled, 460),
    (CannotWrite, 507),
    (Refusal, 422),
]


class _Tus(APIView):
    schema = None

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        request.method = request.headers.get("X-HTTP-Method-Override", request.method)
        response = super().dispatch(request, *args, **kwargs)
        response["Tus-Resumable"] = response["Tus-Version"] = VERSION
        response["Cache-Control"] = "no-store"
        return response

    def check_permissions(self, request: Request) -> None:
        if not request.user.is_authenticated:
            raise NotAuthenticated
        check_token_allows(request)
        if request.method != "OPTIONS" and request.headers.get("Tus-Resumable") != VERSION:
            raise _OtherVersion(f"Send the header Tus-Resumable: {VERSION}.")

    def handle_exception(self, error: Exception) -> Response:
        if isinstance(error, Upload.DoesNotExist):  # it was discarded just now
            error = Http404()
        response = super().handle_exception(error)
        statuses = (status for kind, status in _STATUSES if isinstance(error, kind))
        response.status_code = next(statuses, response.status_code)
        return response

    def options(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Response:
        headers = {
            "Tus-Extension": "creation,expiration,checksum,termination",
            "Tus-Checksum-Algorithm": ",".join(_ALGORITHMS),
            "Tus-Max-Size": str(receiving.MAX_MEDIA_BYTES),
        }
        return Response(status=204, headers=headers)


class Creation(_Tus):
    def post(self, request: Request, pk: int) -> Response:
        collection = permissions.collection(request.user, pk, Role.STEWARD)
        written = request.headers.get("Upload-Metadata", "")
        metadata = _metadata(written)
        upload = receiving.begin(
            collection,
            permissions.author(request.user),
            metadata.get("path") or metadata.get("filename", ""),
            _count(request, "Upload-Length"),
            metadata.get("sha256", ""),
            written,
        )
        location = {"Location": reverse("upload", args=[upload.key])}
        return Response(status=201, headers=location | _state(upload))


class Transfer(_Tus):
    def head(self, request: Request, key: str) -> Response:
        upload = _own(request, key)
        receiving.catch_up(upload)
        announced = {"Upload-Length": str(upload.size), "Upload-Metadata": upload.metadata}
        return Response(headers=announced | _state(upload))

    def patch(self, request: Request, key: str) -> Response:
        upload = _own(request, key)
        if request.content_type != "application/offset+octet-stream":
            raise _OtherType("Send Content-Type: application/offset+octet-stream.")

        offset = _count(request, "Upload-Offset")
        receiving.receive(upload, receiving.Piece(offset, request.read, *_checksum(request)))
        return Response(status=204, headers=_state(upload))

    def delete(self, request: Request, key: str) -> Response:
        receiving.discard(_own(request, key))
        return Response(status=204)


def _own(request: Request, key: str) -> Upload:
    return get_object_or_404(receiving.uploads_of(permissions.author(request.user)), key=key)


def _state(upload: Upload) -> dict[str, str]:
    return {
        "Upload-Offset": str(upload.received),
        "Upload-Expires": http_date(upload.expires_at.timestamp()),
        "Tiercel-Outcome": upload.outcome,
    }


def _count(request: Request, header: str) -> int:
    if not re.fullmatch(r"[0-9]{1,15}", written := request.headers.get(header, "")):
        raise BadRequest(f"{header} must be a number of bytes.")
    return int(written)


def _metadata(written: str) -> dict[str, str]:
    pairs = [pair.strip().partition(" ") for pair in written.split(",") if pair.strip()]
    try:
        metadata = {key: b64decode(value, validate=True).decode() for key, _, value in pairs}
    except ValueError:
        raise BadRequest("The values in Upload-Metadata must be UTF-8, in Base64.") from None

    if len(written) > _MOST_METADATA or len(metadata) < len(pairs) or not written.isprintable():
        raise BadRequest(f"Upload-Metadata has each key once, in up to {_MOST_METADATA:,} bytes.")
    if not re.fullmatch(r"([0-9a-fA-F]{64})?", metadata.get("sha256", "")):
        raise BadRequest("The sha256 in Upload-Metadata must be 64 hexadecimal digits.")
    return metadata


def _checksum(request: Request) -> tuple[str, bytes | None]:
    if "Upload-Checksum" not in request.headers:
        return _ALGORITHMS[0], None

    algorithm, _, value = request.headers["Upload-Checksum"].partition(" ")
    if algorithm not in _ALGORITHMS:
        raise BadRequest(f"Upload-Checksum takes {' or '.join(_ALGORITHMS)}.")
    try:
        return algorithm, b64decode(value, validate=True)
    except ValueError:
        raise BadRequest("The hash in Upload-Checksum must be in Base64.") from None
