"""Whether an archive's builds listen for contact languages."""

from corpus.models import Archive
from corpus.pipeline.settings import Settings
from experiments.alignment.choice import aligner_for
from experiments.contact.models import Sifting

NOT_HEARD = "This build did not listen for contact languages."  # starts a build's note
HOW_TO_ADD = (
    "Turn on the alignment checks, or put `listen = true` under `[contact]` in settings.toml."
)


def listens(archive: Archive, settings: Settings) -> bool:
    if settings.contact.listen is None:
        return bool(aligner_for(archive, settings))
    return settings.contact.listen


def has_listened(archive: Archive) -> bool:
    return Sifting.objects.filter(collection__archive=archive).exists()


def why_not_running(archive: Archive, settings: Settings) -> str:
    """With how to add it. Empty if it is running."""
    if settings.contact.listen is False:
        return "settings.toml turns it off. Take out `listen = false` under `[contact]`."
    if not listens(archive, settings):
        return f"It is off. {HOW_TO_ADD}"

    notes = archive.builds.filter(errand=None).order_by("pk").values_list("notes", flat=True).last()
    if failure := next((note for note in notes or () if note.startswith(NOT_HEARD)), ""):
        return failure.removeprefix(NOT_HEARD).strip()
    return "" if has_listened(archive) else "It starts with the next build."
