"""Where backups are. A removal has to replace those in the home, and to name the others."""

import json
from collections.abc import Iterable
from pathlib import Path

from django.utils import timezone
from filelock import FileLock

from corpus import home
from corpus.backups.contents import header_of
from corpus.backups.files import KEPT
from corpus.pipeline.errors import Refusal, writing

_LIST = "backup-places.json"


def folder() -> Path:
    return home.folder() / "backups"


def scratch() -> Path:
    return folder() / ".restoring"


def lock() -> FileLock:
    """Held while a backup is made, restored or replaced."""
    return home.lock("backups")


def new_file(wanted: Path | None = None, occasion: str = "") -> Path:
    """`wanted` is a folder, unless its name has a suffix and no such folder exists."""
    place = (wanted or folder()).expanduser().resolve()
    if any(place.is_relative_to(home.folder() / top) for top in KEPT):
        raise Refusal(f"{place} is itself backed up. Choose another place.")
    if place.is_file():
        raise Refusal(f"{place} exists. Choose another name.")
    if place.suffix and not place.is_dir():
        return place

    stem = "-".join(filter(None, ["tiercel", f"{timezone.now():%Y%m%d-%H%M%S}", occasion]))
    path, number = place / f"{stem}.zip", 1
    while path.exists():
        number += 1
        path = place / f"{stem}-{number}.zip"
    return path


def draft_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.partial")


def remembered() -> list[Path]:
    listing = home.folder() / _LIST
    return list(map(Path, json.loads(listing.read_bytes()))) if listing.exists() else []


def remember(paths: Iterable[Path]) -> None:
    """Those in the usual folder need no remembering."""
    known = remembered()
    new = [path for path in paths if path not in known and not path.is_relative_to(folder())]
    if new:
        listing = home.folder() / _LIST
        with writing(listing):
            draft_of(listing).write_text(json.dumps(list(map(str, dict.fromkeys(known + new)))))
            draft_of(listing).replace(listing)


def elsewhere() -> list[Path]:
    """Backups that were written outside the home, or restored from there. Some may be gone."""
    return [path for path in remembered() if not path.is_relative_to(home.folder())]


def in_home() -> list[Path]:
    """With those that were left half written, or that someone has moved or renamed."""
    ours = {path for path in remembered() if path.is_relative_to(home.folder())}
    ours |= {*map(draft_of, ours), *folder().glob("tiercel-*")}

    # The demo has a home of its own inside this one.
    others = {*folder().rglob("*"), *home.folder().rglob("*.zip")} - ours
    others -= {path for path in others if path.is_relative_to(home.folder() / "demo")}
    found = ours | {path for path in others if path.is_file() and header_of(path)}
    return sorted(path for path in found if path.is_file())
