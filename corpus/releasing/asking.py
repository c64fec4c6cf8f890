"""Who may ask for which release. An admin asks for any, and a steward for a private one."""

from django.db import transaction
from django.db.models import QuerySet
from msgspec.structs import replace

from corpus import builds
from corpus.gates import Role, visible_to
from corpus.models import Archive, Build, User
from corpus.pipeline.errors import Refusal
from corpus.pipeline.reasons import Reason
from corpus.pipeline.release.recipe import Recipe, checked, named
from corpus.releasing.orders import resolved
from corpus.releasing.previews import Contents, preview


def archives_for(user: User) -> QuerySet[Archive]:
    return Archive.objects.filter(pk__in=visible_to(user, Role.STEWARD).values("archive"))


def allowed_recipe(user: User, archive: Archive, recipe: Recipe) -> Recipe:
    """A steward's is kept to their own collections."""
    if not user.is_superuser:
        stewarded = visible_to(user, Role.STEWARD).filter(archive=archive)
        own = set(stewarded.values_list("name", flat=True))
        if not (recipe.private and own and own.issuperset(recipe.collections)):
            raise Refusal("A steward can make only a private release, of their own collections.")
        recipe = replace(recipe, collections=recipe.collections or tuple(sorted(own)))
    return named(resolved(archive, checked(recipe)))


def preview_for(user: User, archive: Archive, recipe: Recipe) -> Contents:
    """It tells a steward nothing of other collections."""
    contents = preview(archive, allowed_recipe(user, archive, recipe))
    if not user.is_superuser:
        contents.left_out[:] = (
            one for one in contents.left_out if one[0] != Reason.OTHER_COLLECTION
        )
    return contents


def ask_for(user: User, archive: Archive, recipe: Recipe) -> Build:
    """Its release is there to be downloaded, and touches no folder of the user's."""
    recipe = allowed_recipe(user, archive, recipe)
    if recipe.licence:
        preview(archive, recipe)  # refuses one that conflicts, before any work is done

    with transaction.atomic():
        if builds.running_on(archive):
            raise Refusal("The archive is being built. Ask again when that has ended.")
        return builds.start_recipe(archive, recipe, author=user)
