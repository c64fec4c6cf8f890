"""Turning an archive's alignment checks on and off."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import transaction

from corpus import builds
from corpus.models import Archive, Build
from corpus.pipeline.alignment.settings import DEFAULT_MODEL
from corpus.pipeline.errors import Refusal
from corpus.pipeline.release.recipe import MAX_TEXT, Recipe
from corpus.pipeline.settings import Settings
from experiments import extra
from experiments.alignment.models import AlignerChoice
from experiments.networks import checkpoints

WHAT = "Checking transcripts against their sound"


def aligner_for(archive: Archive, settings: Settings) -> str:
    """The model's name or folder, or nothing if the checks are off."""
    choice = AlignerChoice.objects.filter(archive=archive).first()
    return choice.model if choice else _meant(settings.alignment.model)


def checked_model(given: str, may_download: bool) -> str:
    """As it is remembered. A mistake is refused here, before it can replace a model that works."""
    if len(given) > MAX_TEXT or not given.isprintable():
        raise Refusal(f"A model's name or folder is one line of at most {MAX_TEXT} characters.")
    if not (model := _meant(given)):
        return ""

    extra.require(WHAT)
    folder = os.path.expanduser(model)  # noqa: PTH111 (pathlib raises for an unknown user)
    if is_folder := os.path.isdir(folder):  # noqa: PTH112
        model = str(Path(folder).resolve())

    if is_folder or may_download:
        checkpoints.require_ctc(checkpoints.find(model))
    else:
        checkpoints.require_hub_name(model)
    return model


def require_runnable(archive: Archive, recipe: Recipe, settings: Settings) -> None:
    """So that a build need not come as far as these checks to be refused."""
    if aligner_for(archive, settings):
        with offering_a_way_out():
            extra.require(WHAT)
    elif recipe.drop_worst:
        raise Refusal(
            "Leaving out the worst aligned clips needs the alignment checks. Turn them on from "
            "the overview, or with --aligner."
        )


@contextmanager
def offering_a_way_out() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        way_out = "To release without the alignment checks, build with `--aligner off`."
        raise Refusal(f"{refusal} {way_out}") from refusal


def remember(archive: Archive, model: str) -> None:
    """Start a build in the same transaction, so that none runs on with half of each choice."""
    AlignerChoice.objects.update_or_create({"model": model}, archive=archive)


def rebuild_with(archive: Archive, given: str) -> Build:
    """The build downloads the model if need be, and takes over from any that is running."""
    model = checked_model(given, may_download=False)
    with transaction.atomic():
        remember(archive, model)
        return builds.start_build(archive)


def _meant(given: str) -> str:
    words = {"default": DEFAULT_MODEL, "off": "", "none": ""}
    return words.get(given.strip().lower(), given.strip())
