"""Where Tiercel keeps what it writes. Nothing here needs Django."""

import os
import secrets
import tempfile
from pathlib import Path

import platformdirs

from corpus.pipeline.errors import writing
from corpus.pipeline.settings import Settings, load_settings


def folder() -> Path:
    chosen = os.environ.get("TIERCEL_HOME") or platformdirs.user_data_dir("tiercel", False)
    return Path(chosen).expanduser().resolve()


def subfolder(*names: str) -> Path:
    path = folder().joinpath(*names)
    path.mkdir(parents=True, exist_ok=True)
    return path


def database_file() -> Path:
    return folder() / "tiercel.sqlite3"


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
            with tempfile.NamedTemporaryFile("w", dir=folder(), delete=False) as draft:
                draft.write(secrets.token_urlsafe(50))
            Path(draft.name).replace(path)
    return path.read_text()
