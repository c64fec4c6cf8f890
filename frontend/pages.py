"""What several views share: paging, and telling them of a refusal."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Generic, TypeVar

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db.models import Model, QuerySet
from django.http import HttpRequest

from corpus.pipeline.errors import BadFile, Refusal
from corpus.pipeline.files import unreadable

PAGE_ROWS = 100

Row = TypeVar("Row", bound=Model)


@dataclass(frozen=True)
class Page(Generic[Row]):
    rows: list[Row]
    after: int | None  # the key at which the next page starts, if there is one


def whole_number(text: str | None, default: int | None = None) -> int:
    if not text and default is not None:
        return default
    if not (text and text.isdecimal() and len(text) < 16):
        raise BadRequest("A whole number was expected.")
    return int(text)


def page_of(request: HttpRequest, rows: QuerySet[Row]) -> Page[Row]:
    after = whole_number(request.GET.get("after"), default=0)
    found = list(rows.filter(pk__gt=after).order_by("pk")[: PAGE_ROWS + 1])
    return Page(found[:PAGE_ROWS], found[PAGE_ROWS - 1].pk if len(found) > PAGE_ROWS else None)


def is_accepted(request: HttpRequest) -> bool:
    verdict = request.POST.get("verdict")
    if verdict not in ("accept", "reject"):
        raise BadRequest("The verdict is accept or reject.")
    return verdict == "accept"


@contextmanager
def telling_why_not(request: HttpRequest) -> Iterator[None]:
    """End the block at a refusal or an unusable file, and show its cause on the next page."""
    try:
        yield
    except (Refusal, BadFile) as error:
        messages.error(request, str(error))
    except OSError as error:
        messages.error(request, f"{error.filename}: {unreadable(error)}")
