"""Where Tiercel keeps what it writes. Nothing here needs Django."""

import os
import secrets
import tempfile
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from corpus.pipeline.errors import writing
from corpus.pipeline.settings import Settings, load_settings

if TYPE_CHECKING:
    from filelock import FileLock


def folder() -> Path:
    chosen = os.environ.get("TIERCEL_HOME") or platformdirs.user_data_dir("tiercel", False)
    return _resolved(Path(chosen).expanduser().absolute())


@cache
def _resolved(path: Path) -> Path:
    """A build asks several times for each file, and following links asks the disk each time."""
    return path.resolve()


def subfolder(*names: str) -> Path:
    path = folder().joinpath(*names)
    path.mkdir(parents=True, exist_ok=True)
    return path


def database_file() -> Path:
    return folder() / "tiercel.sqlite3"


def postgresql_mark() -> Path:
    """An empty file, which says that the home's database is in PostgreSQL."""
    return folder() / "on-postgresql"


def lock(name: str) -> "FileLock":
    """Between all the processes that share the home. A thread that holds it can take it again."""
    from filelock import FileLock

    return FileLock(subfolder("locks") / name, is_singleton=True)


def log_file() -> Path:
    return folder() / "workers.log"


def models_folder() -> Path:
    return Path(os.environ.get("TIERCEL_MODELS") or folder() / "models").expanduser().resolve()


def settings_file() -> Path:
    return folder() / "settings.toml"


def settings() -> Settings:
    return load_settings(settings_file())


def secret_key() -> str:
    """Made on first run, with the home itself, both for the user's eyes only."""
    path = folder() / "secret_key"
    if not path.exists():
        with writing(path):
            folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            with lock("secret"):  # web and workers may all start at once
                if not path.exists():
                    with tempfile.NamedTemporaryFile("w", dir=folder(), delete=False) as draft:
                        draft.write(secrets.token_urlsafe(50))
                    Path(draft.name).replace(path)
    return path.read_text()
