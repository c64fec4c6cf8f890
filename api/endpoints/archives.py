"""Where every hour of each archive went, and the files that could not be used."""

from typing import Any

from django.db.models import QuerySet, Sum
from django.shortcuts import get_object_or_404
from msgspec import Struct
from rest_framework.request import Request

from api import shapes
from api.paging import Page, PageForm, by_id, by_position
from api.routing import Routes
from corpus import accounting
from corpus.gates import sees_everything
from corpus.statistics.portraits import visible_archives
from corpus.statistics.scope import Scope
from review import permissions

routes = Routes("Archives and builds")


class Archive(Struct):
    id: int
    name: str


class ArchiveDetail(Archive):
    """Of the collections that the caller may see. Only an admin is told `path` and `out`."""

    path: str | None
    out: str | None
    recordings: int
    time: list[shapes.Stretch]


class FileProblem(Struct):
    path: str
    cause: str


@routes("GET /archives/", PageForm)
def list_archives(request: Request) -> Page[Archive]:
    """The archives in which the caller has a role."""

    def shown(rows: QuerySet[Any]) -> list[Archive]:
        return [Archive(one.pk, one.name) for one in rows.only("path")]

    return by_id(request, visible_archives(request.user), shown)


@routes("GET /archives/<id:pk>/")
def get_archive(request: Request, pk: int) -> ArchiveDetail:
    """Where an archive's time went."""
    found = get_object_or_404(visible_archives(request.user), pk=pk)
    is_admin = sees_everything(request.user)
    tallies = Scope(archive=pk).tallies(request.user)
    return ArchiveDetail(
        id=pk,
        name=found.name,
        path=found.path if is_admin else None,
        out=found.out if is_admin else None,
        recordings=tallies.aggregate(count=Sum("recordings", default=0))["count"],
        time=shapes.time_in(accounting.account_of(tallies)),
    )


@routes("GET /archives/<id:pk>/problems/", PageForm)
def list_file_problems(request: Request, pk: int) -> Page[FileProblem]:
    """Each file that could not be used, or not wholly, with the cause. For admins."""
    problems = accounting.file_problems(permissions.archive(request.user, pk))
    return by_position(request, problems, lambda problem: FileProblem(*problem))
