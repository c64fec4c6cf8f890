"""Rights, recipes and people, for tests of what is released and to whom."""

from datetime import date

from corpus import accounting, builds
from corpus.models import Archive, Collection, Grant, User
from corpus.pipeline.release.recipe import Recipe
from corpus.rights.changing import set_rights

PERMISSION = {"permitted_by": "The council", "permitted_on": date(2020, 1, 31)}
BOTH = PERMISSION | {"may_redistribute": True, "may_train": True}


def give(name, **values):
    steward = User.objects.get_or_create(username="steward", is_superuser=True)[0]
    return set_rights(Collection.objects.get(name=name), steward, **values)


def member(name, **roles):
    """With a role on each collection that is named."""
    user = User.objects.create(username=name)
    for collection, role in roles.items():
        Grant.objects.create(
            user=user, role=role, collection=Collection.objects.get(name=collection)
        )
    return user


def outcomes():
    """Of the segments that are ready in themselves."""
    return set(accounting.live_tallies().filter(reason="ready").values_list("outcome", flat=True))


def cook(work, out=None, **recipe):
    build = builds.start_recipe(Archive.objects.get(), Recipe(only="labelled", **recipe), out)
    work()
    build.refresh_from_db()
    return build
