"""Releases, and the recipes that ask for them."""

from datetime import datetime
from typing import Any

import msgspec
from django.db.models import QuerySet, Sum
from django.shortcuts import get_object_or_404
from msgspec import Struct
from rest_framework.request import Request

from api.bodies import Text, fetched, shaped
from api.endpoints.builds import Progress, progress_of
from api.endpoints.recordings import Decision, decisions_in
from api.paging import Page, PageForm, by_id
from api.routing import Routes
from corpus import accounting, models
from corpus.pipeline.release import manifest, recipe
from corpus.pipeline.release.card_terms import fingerprint
from corpus.releasing import asking, downloads, previews
from corpus.releasing.exports import manifest_in
from corpus.releasing.withholding import bars_on
from corpus.rights.changing import end_embargoes
from review import permissions

routes = Routes("Releases")


class AskedRecipe(recipe.Recipe, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The empty one is everything that may be released. Collections go by name."""

    name: Text = ""
    collections: tuple[Text, ...] = ()
    languages: tuple[Text, ...] = ()
    licence: Text = ""


class Release(Struct):
    """`name` is its recipe's, and empty for the archive's main release."""

    id: int
    archive_id: int
    version: int
    name: str
    is_private: bool
    made_at: datetime
    clips: int
    ms: int


class Place(Struct):
    """With what the version before it had."""

    language: str
    subset: str
    split: str
    ms: int
    clips: int
    earlier_ms: int
    earlier_clips: int


class Contents(Struct):
    """`left_out` has milliseconds by reason."""

    places: list[Place]
    earlier_id: int | None
    left_out: dict[str, int]


class ReleaseDetail(Release):
    """While it has `bars`, it cannot be downloaded."""

    recipe: recipe.Recipe
    fingerprint: str
    licence: str
    terms: list[manifest.Terms]
    speaker_overlap: list[manifest.Overlap]
    text_overlap: list[manifest.TextOverlap]
    train_only: list[str]
    contents: Contents
    bars: list[str]


@routes("GET /releases/", PageForm)
def list_releases(request: Request) -> Page[Release]:
    """The releases in which the caller has a role on every collection."""
    return by_id(request, downloads.releases_for(request.user), _releases)


@routes("GET /releases/<id:pk>/")
def get_release(request: Request, pk: int) -> ReleaseDetail:
    """What a release holds, and on what terms."""
    found = permissions.release(request.user, pk)
    listed = manifest_in(found)
    end_embargoes()
    return shaped(
        _releases(models.Release.objects.filter(pk=pk))[0],
        ReleaseDetail,
        recipe=found.recipe,
        fingerprint=fingerprint(listed),
        licence=listed.licence,
        terms=listed.collections,
        speaker_overlap=listed.speaker_overlap,
        text_overlap=listed.text_overlap,
        train_only=accounting.train_only_languages(found),
        contents=_contents(previews.contents_of(found)),
        bars=[reason.value for reason in bars_on(found)],
    )


@routes("GET /releases/<id:pk>/decisions/", PageForm)
def list_release_decisions(request: Request, pk: int) -> Page[Decision]:
    """The decisions that are new in a release. For admins."""
    permissions.admin(request.user)
    new = accounting.decisions_new_in(get_object_or_404(models.Release, pk=pk))
    return by_id(request, new, decisions_in)


@routes("POST /archives/<id:pk>/previews/")
def preview_recipe(request: Request, pk: int, body: AskedRecipe) -> Contents:
    """What a recipe would release. For admins, and for stewards if it is private."""
    return _contents(asking.preview_for(*_asked(request, pk, body)))


@routes("POST /archives/<id:pk>/releases/", status=202)
def build_recipe(request: Request, pk: int, body: AskedRecipe) -> Progress:
    """Build a release from a recipe. For admins, and for stewards if it is private."""
    return progress_of(asking.ask_for(*_asked(request, pk, body)))


def _asked(
    request: Request, pk: int, body: AskedRecipe
) -> tuple[models.User, models.Archive, recipe.Recipe]:
    user = permissions.steward(request.user)
    archive = get_object_or_404(asking.archives_for(user), pk=pk)
    return user, archive, recipe.recipe_from(msgspec.to_builtins(body))


def _releases(rows: QuerySet[Any]) -> list[Release]:
    own = rows.values("pk")  # or the sums would be grouped by each manifest
    sums = own.annotate(clips=Sum("shards__clips", default=0), ms=Sum("shards__ms", default=0))
    return fetched(sums, Release)


def _contents(contents: previews.Contents) -> Contents:
    return Contents(
        places=[Place(*place, **vars(line)) for place, line in contents.lines],
        earlier_id=contents.earlier.pk if contents.earlier else None,
        left_out={reason.value: ms for reason, ms in contents.left_out},
    )
