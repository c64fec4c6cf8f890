"""Finding a Hugging Face checkpoint by its name or folder."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from corpus.pipeline.digests import digest, file_digest
from corpus.pipeline.errors import Refusal

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"

# Repositories also hold other frameworks' weights, language models and a thousand adapters.
_DESCRIPTIONS = ["*.json", "*.model", "merges.txt", "vocab.txt"]
_WEIGHTS = ["model*.safetensors", "pytorch_model*.bin"]  # the second only for want of the first
_PROCESSORS = ["preprocessor_config.json", "processor_config.json"]


class MissingCheckpoint(Refusal):
    """It is not on this machine, and could not be downloaded."""


@dataclass(frozen=True)
class Checkpoint:
    name: str  # as the user gave it
    folder: Path

    @property
    def identity(self) -> str:
        """A digest of its files: the same on every machine, and new after further training."""
        files = _files(self.folder, _DESCRIPTIONS) + _weights(self.folder)
        return digest([_content(path, path.stat().st_mtime_ns) for path in files])


def find(name: str) -> Checkpoint:
    """A folder, or a name on the hub, which is asked only the first time. It loads no torch."""
    folder = Path(os.path.expanduser(name))  # noqa: PTH111 (pathlib raises for an unknown user)
    if not os.path.isdir(folder):  # noqa: PTH112 (and for a name that is too long)
        require_hub_name(name)
        folder = _from_hub(name)

    if not (folder / "config.json").is_file() or not _weights(folder):
        raise Refusal(
            f"{name} is not a Hugging Face checkpoint: it needs a config.json, and weights in "
            "model.safetensors or pytorch_model.bin."
        )
    return Checkpoint(name, folder)


def require_hub_name(name: str) -> None:
    from huggingface_hub import errors, utils

    try:
        utils.validate_repo_id(name)  # type: ignore[attr-defined]
    except errors.HFValidationError as error:
        raise MissingCheckpoint(
            f"There is no folder {name}, and it is not a name on the Hugging Face hub, "
            "which looks like facebook/wav2vec2-base-960h."
        ) from error


def require_ctc(checkpoint: Checkpoint) -> None:
    """As far as its description tells, without loading torch."""
    try:
        kinds = json.loads((checkpoint.folder / "config.json").read_bytes()).get("architectures")
    except (OSError, ValueError, AttributeError) as error:
        raise Refusal(f"The config.json of {checkpoint.name} cannot be read.") from error

    if kinds and "ForCTC" not in str(kinds):
        raise not_ctc(checkpoint, "it was not trained as one")


def _from_hub(name: str) -> Path:
    from huggingface_hub import snapshot_download

    def snapshot(weights: str, offline: bool) -> Path:
        patterns = [*_DESCRIPTIONS, weights]
        return Path(
            snapshot_download(
                name, allow_patterns=patterns, ignore_patterns="*/*", local_files_only=offline
            )
        )

    try:
        for weights in _WEIGHTS:
            with suppress(OSError):
                folder = snapshot(weights, offline=True)
                if _files(folder, [weights]) and _files(folder, _PROCESSORS):
                    return folder

        folder = snapshot(_WEIGHTS[0], offline=False)
        return folder if _weights(folder) else snapshot(_WEIGHTS[1], offline=False)
    except Exception as error:  # the hub's client passes on those of its transports
        raise MissingCheckpoint(
            f"The model {name} is not a folder, and could not be downloaded: {cause_of(error)}. "
            "Check its name and the connection, or give a folder that holds it."
        ) from error


def cause_of(error: BaseException) -> str:
    from huggingface_hub import errors

    for one in (error, error.__cause__):
        if isinstance(one, errors.OfflineModeIsEnabled):
            return "HF_HUB_OFFLINE is set"
        if isinstance(one, errors.GatedRepoError):
            return "its terms must be accepted on the hub, and HF_TOKEN set"
        if isinstance(one, errors.RepositoryNotFoundError):
            return "the hub has no public model of that name"
        if isinstance(one, errors.HfHubHTTPError):
            return f"the hub answered {one.response.status_code}"
    return getattr(error, "strerror", None) or "the connection to the hub failed"


def not_ctc(checkpoint: Checkpoint, cause: str) -> Refusal:
    return Refusal(
        f"{checkpoint.name} is not a CTC speech recogniser: {cause}. "
        "Choose one such as facebook/wav2vec2-base-960h."
    )


def _files(folder: Path, patterns: list[str]) -> list[Path]:
    return sorted(path for pattern in patterns for path in folder.glob(pattern) if path.is_file())


def _weights(folder: Path) -> list[Path]:
    return _files(folder, _WEIGHTS[:1]) or _files(folder, _WEIGHTS[1:])


@cache
def _content(path: Path, modified_ns: int) -> str:
    return file_digest(path)
