"""Turning an archive's alignment checks on and off."""

from corpus.models import Archive
from corpus.pipeline.settings import Settings
from experiments.alignment.models import AlignerChoice


def aligner_for(archive: Archive, settings: Settings) -> str:
    """The model's name or folder, or nothing if the checks are off."""
    choice = AlignerChoice.objects.filter(archive=archive).first()
    return choice.model if choice else settings.alignment.model.strip()
