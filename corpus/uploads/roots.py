"""The folders that an admin may add in a browser: those under the operator's roots."""

import os
from pathlib import Path

from django.conf import settings

from corpus import builds, home
from corpus.models import Archive
from corpus.models.events import Topic, record
from corpus.pipeline.errors import Refusal
from corpus.pipeline.files import is_litter, unreadable


def allowed_folder(given: str) -> Path:
    """The answer is the same for what is missing and what is out of bounds."""
    try:
        folder = Path(given).resolve(strict=True) if _is_under_a_root(Path(given)) else None
    except (OSError, ValueError, RuntimeError):
        folder = None

    if not (folder and _is_allowed(folder) and folder.is_dir()):
        raise Refusal("That is not a folder under the allowed roots.")
    return folder


def folders_in(folder: Path) -> list[Path]:
    """Links are left out, as a scan leaves them."""
    try:
        with os.scandir(folder) as entries:
            names = [one.name for one in entries if one.is_dir(follow_symlinks=False)]
    except OSError as error:
        raise Refusal(unreadable(error)) from error

    shown = (name for name in names if not is_litter(name) and _is_unicode(name))
    return [folder / name for name in sorted(shown, key=str.casefold) if _is_allowed(folder / name)]


def trail_to(folder: Path) -> list[Path]:
    """From its root down to itself."""
    return [one for one in (*reversed(folder.parents), folder) if _is_under_a_root(one)]


def add_folder(given: str, defaults: dict[str, str]) -> Archive:
    """One that is an archive already keeps the folder that its releases go to."""
    archive = builds.add_archive(allowed_folder(given), None, defaults)
    record(Topic.FILES, "folder's defaults set", archive=archive.pk)
    return archive


def _is_allowed(folder: Path) -> bool:
    return _is_under_a_root(folder) and not folder.is_relative_to(home.folder())


def _is_under_a_root(folder: Path) -> bool:
    return any(folder.is_relative_to(root) for root in settings.ARCHIVE_ROOTS)


def _is_unicode(name: str) -> bool:
    return name.encode(errors="replace").decode() == name
