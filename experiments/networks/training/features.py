"""What a network's frozen part makes of each clip, kept on disk between epochs."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from corpus.pipeline.digests import digest
from corpus.pipeline.errors import writing

_FREE_SHARE = 0.25  # the most that it takes of the disk's free space, since checkpoints come first


class FeatureCache:
    """When it is full, the other clips' features are worked out each time, with the same result."""

    def __init__(self, folder: Path, most_bytes: float, sharers: int = 1) -> None:
        self._folder = folder
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)

        held = sum(path.stat().st_size for path in folder.glob("*.npy"))
        allowed = min(most_bytes, _FREE_SHARE * (shutil.disk_usage(folder).free + held))
        self._room = (allowed - held) / sharers

    def get(
        self, name: str, work_out: Callable[[], Tensor], dtype: torch.dtype = torch.float32
    ) -> Tensor:
        """On the processor."""
        path = self._folder / f"{digest(name)}.npy"
        with suppress(FileNotFoundError, EOFError, ValueError):  # a power cut can leave half a file
            return torch.from_numpy(np.load(path))

        with torch.no_grad():
            features = work_out().to("cpu", dtype).contiguous()
        if features.nbytes <= self._room:
            self._room -= features.nbytes
            self._keep(path, features)
        return features

    def _keep(self, path: Path, features: Tensor) -> None:
        draft = path.with_suffix(f".{os.getpid()}")
        with writing(path), draft.open("wb") as file:
            np.save(file, features.numpy())
        with suppress(PermissionError):  # on Windows, while another process reads its own copy
            draft.replace(path)
