"""What several views share: paging, and telling people of a refusal or a link."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db.models import Model, QuerySet
from django.http import HttpRequest

from corpus import paging
from corpus.paging import Page
from corpus.pipeline.errors import BadFile, Refusal
from corpus.pipeline.files import unreadable

PAGE_ROWS = 100

Row = TypeVar("Row")
Stored = TypeVar("Stored", bound=Model)


def whole_number(text: str | None, default: int | None = None) -> int:
    if not text and default is not None:
        return default
    if not (text and text.isdecimal() and len(text) < 16):
        raise BadRequest("A whole number was expected.")
    return int(text)


def cursor_of(request: HttpRequest) -> int:
    return whole_number(request.GET.get("after"), default=0)


def page_of(
    request: HttpRequest, rows: QuerySet[Stored], newest_first: bool = False
) -> Page[Stored]:
    return paging.by_id(rows, cursor_of(request), PAGE_ROWS, newest_first)


def page_by_position(request: HttpRequest, rows_at: Callable[[slice], Iterable[Row]]) -> Page[Row]:
    return paging.by_position(rows_at, cursor_of(request), PAGE_ROWS)


def is_accepted(request: HttpRequest) -> bool:
    verdict = request.POST.get("verdict")
    if verdict not in ("accept", "reject"):
        raise BadRequest("The verdict is accept or reject.")
    return verdict == "accept"


def asking_to_send(link: str, terms: str) -> str:
    message = f"Send this link. It works {terms}, and is not shown again: {link}"
    if settings.PUBLIC_URL:
        return message
    return (
        "Tiercel is served to this computer only, so others need a tunnel to it, or a server "
        f"with TIERCEL_PUBLIC_URL. {message}"
    )


@contextmanager
def telling_why_not(request: HttpRequest) -> Iterator[None]:
    """End the block at a refusal or an unusable file, and show its cause on the next page."""
    try:
        yield
    except (Refusal, BadFile) as error:
        messages.error(request, str(error))
    except OSError as error:
        messages.error(request, f"{error.filename}: {unreadable(error)}")
