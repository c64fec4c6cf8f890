"""The networks that Tiercel downloads, each pinned by its checksum."""

import os
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from corpus.pipeline.digests import checksum
from corpus.pipeline.errors import Refusal, writing

_HUB = "https://huggingface.co"
_CONNECT_SECONDS = 4
_STALL_SECONDS = 20
_BLOCK_BYTES = 1 << 16


@dataclass(frozen=True)
class Network:
    name: str
    purpose: str
    repository: str  # on the Hugging Face hub
    file: str
    sha256: str
    size: int  # bytes
    licence: str
    revision: str = "main"
    if_missing: str = ""  # what a build then does

    @property
    def address(self) -> str:
        return f"{self.repository}/resolve/{self.revision}/{self.file}"


SEGMENTATION = Network(
    name="pyannote-segmentation-3.0",
    purpose="finds who speaks when",
    repository="onnx-community/pyannote-segmentation-3.0",
    file="onnx/model.onnx",
    sha256="057ee564753071c0b09b5b611648b50ac188d50846bff5f01e9f7bbf1591ea25",
    size=5_986_908,
    licence="MIT",
    revision="733a93b6473d019a773298e08cefa686894b1854",
    if_missing="Untranscribed recordings are left out.",
)
EMBEDDING = Network(
    name="wespeaker-voxceleb-resnet34-LM",
    purpose="links a speaker's turns across a recording",
    repository="Wespeaker/wespeaker-voxceleb-resnet34-LM",
    file="voxceleb_resnet34_LM.onnx",
    sha256="7bb2f06e9df17cdf1ef14ee8a15ab08ed28e8d0ef5054ee135741560df2ec068",
    size=26_530_309,
    licence="CC-BY-4.0",
    revision="f0c48c298fd835726c27956a5d617bad7115627e",
    if_missing="Which turns share a speaker is only a guess.",
)
NETWORKS = (SEGMENTATION, EMBEDDING)


class MissingNetwork(Refusal):
    """A network is not in the folder, and could not be downloaded."""


def locate(network: Network, folder: Path) -> Path | None:
    """The network's file in `folder`, under whatever name it was saved there."""
    for path in sorted(folder.glob("*.onnx")):
        try:
            if path.stat().st_size == network.size and checksum(path) == network.sha256:
                return path
        except OSError:
            continue  # a file that cannot be read is of no more use than a missing one
    return None


def fetch(
    network: Network, folder: Path, progress: Callable[[int, int], None] | None = None
) -> Path:
    """The network's file, downloaded if need be. `progress` is told the bytes done and in all."""
    if found := locate(network, folder):
        return found

    if os.environ.get("HF_HUB_OFFLINE", "").upper() in {"1", "ON", "TRUE", "YES"}:
        raise _missing(network, folder, "HF_HUB_OFFLINE is set")

    from filelock import FileLock

    path = folder / f"{network.name}.onnx"
    with writing(path):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name(f".{network.name}.lock")):
            return locate(network, folder) or _download(network, path, progress)


def _download(network: Network, path: Path, progress: Callable[[int, int], None] | None) -> Path:
    partial = path.with_name(f".{network.name}.part")
    try:
        with partial.open("wb") as file, closing(_blocks(network, path.parent)) as blocks:
            for block in blocks:
                file.write(block)
                if file.tell() > network.size:
                    break
                if progress:
                    progress(file.tell(), network.size)

        if checksum(partial) != network.sha256:
            raise _missing(network, path.parent, "the file that arrived has the wrong checksum")
        return partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _blocks(network: Network, folder: Path) -> Generator[bytes, None, None]:
    import requests

    hub = (os.environ.get("HF_ENDPOINT") or _HUB).rstrip("/")
    timeout = _CONNECT_SECONDS, float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT") or _STALL_SECONDS)
    try:
        with requests.get(f"{hub}/{network.address}", stream=True, timeout=timeout) as response:
            if not response.ok:
                raise _missing(network, folder, f"the hub answered {response.status_code}")
            yield from response.iter_content(_BLOCK_BYTES)
    except requests.RequestException as error:
        raise _missing(network, folder, "the connection to the hub failed") from error


def _missing(network: Network, folder: Path, cause: str) -> MissingNetwork:
    return MissingNetwork(
        f"The model {network.name}, which {network.purpose}, could not be downloaded: {cause}. "
        f"Run `tiercel models` while online, or save {_HUB}/{network.address} in {folder}."
    )
