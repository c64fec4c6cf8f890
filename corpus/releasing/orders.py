"""What a build was asked to release, and where."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from corpus.models import Archive, Build, Order, Release
from corpus.pipeline.errors import Refusal
from corpus.pipeline.release.folder import read_manifest
from corpus.pipeline.release.recipe import Recipe, recipe_from
from corpus.pipeline.text import fold


def recipe_of(build: Build) -> Recipe:
    recipe = recipe_from(build.recipe)
    return recipe if recipe.name else replace(recipe, only=build.archive.only)


def order_of(build: Build) -> Order:
    return Order.objects.get_or_create({"out": build.archive.out}, build=build)[0]


def latest_version(archive: Archive, recipe: Recipe) -> Release | None:
    versions = archive.releases.filter(name=recipe.name, is_private=recipe.private)
    return versions.order_by("version").last()


def resolved(archive: Archive, recipe: Recipe) -> Recipe:
    """With its languages as codes and its collections as named, which the archive must have."""
    collections, languages = {}, {}
    if recipe.collections:
        collections = {name: [name] for name in archive.collections.values_list("name", flat=True)}
    if recipe.languages:
        columns = ("code", "name", "iso639_3", "glottocode")
        held = archive.recordings.exclude(language=None).values_list(
            *(f"language__{name}" for name in columns), "language_name"
        )
        languages = {code: [code] for code in ("und", "mul")}
        for code, *names in held.distinct():
            languages.setdefault(code, [code]).extend(names)

    return replace(
        recipe,
        collections=_matching(recipe.collections, collections, "collection"),
        languages=_matching(recipe.languages, languages, "language"),
    )


def check_folder(out: Path, recipe: Recipe) -> None:
    """A recipe's release never takes the place of a main one, nor a private one of a public one."""
    mains = [Path(one) for one in Archive.objects.exclude(out="").values_list("out", flat=True)]
    if recipe.name and any(out.is_relative_to(main) for main in mains):
        raise Refusal(
            f"{out} is where an archive's main release goes. Give this recipe a folder of its own."
        )

    published = read_manifest(out) if recipe.private else None
    if published and not published.not_for_distribution:
        raise Refusal(f"{out} holds a public release. Give the private one a folder of its own.")


def _matching(asked: Sequence[str], known: dict[str, list[str]], noun: str) -> tuple[str, ...]:
    """`known` has all the names that each goes by. Its own key wins over another's name."""
    found = set()
    for name in asked:
        keys = [key for key, names in known.items() if fold(name) in map(fold, filter(None, names))]
        if not keys:
            raise Refusal(f"The archive has no {noun} “{name}”. See its Statistics page.")
        found |= {name} if name in keys else set(keys)
    return tuple(sorted(found))
