"""A run's files. Each appears whole or not at all, so a kill loses only the latest steps."""

import math
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
import torch

from corpus.pipeline.errors import CannotWrite, writing
from experiments.networks.training.progress import Progress

_WORK = "training"  # all that is deleted when the run ends


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.model = path / "model"
        self.features = path / _WORK / "features"
        self._work = path / _WORK
        self._state = path / _WORK / "state.pt"
        self._pass_limit = path / _WORK / "pass_limit.pt"
        self._key = path / "inputs.txt"
        self._result = path / "progress.json"

    def claim(self, key: str) -> None:
        """Forget whatever was learned from other inputs, which may since have been withdrawn."""
        if self._key.exists() and self._key.read_text() == key:
            return

        with writing(self._key):
            self._result.unlink(missing_ok=True)
            _delete(self._work)
            _delete(self.model)
            self._work.mkdir(parents=True)
            self._key.write_text(key)

    def result(self) -> Progress | None:
        if not (self._result.exists() and self.model.exists()):
            return None

        _delete(self._work)
        return msgspec.json.decode(self._result.read_bytes(), type=Progress)

    def pass_limit(self) -> float:
        """In seconds of sound, if an earlier slice ran out of memory."""
        return _load(self._pass_limit)["seconds"] if self._pass_limit.exists() else math.inf

    def set_pass_limit(self, seconds: float) -> None:
        _save({"seconds": seconds}, self._pass_limit)

    def load_state(self) -> dict[str, Any] | None:
        return _load(self._state) if self._state.exists() else None

    def save_state(self, state: dict[str, Any], best_step: int) -> None:
        _save(state, self._state)
        for path in self._work.glob("best-*"):
            if path != self._best(best_step):
                path.unlink()

    def load_best(self, step: int) -> dict[str, Any]:
        return _load(self._best(step))

    def save_best(self, step: int, weights: dict[str, Any]) -> None:
        _save(weights, self._best(step))

    def finish(self, save_model: Callable[[Path], None], progress: Progress) -> None:
        draft = self._work / "model"
        with writing(self.model):
            _delete(draft)
            _delete(self.model)
            save_model(draft)
            self._result.write_bytes(msgspec.json.encode(progress))
            for path in [*draft.iterdir(), self._result]:
                _flush(path)
            draft.replace(self.model)
        _delete(self._work)

    def _best(self, step: int) -> Path:
        return self._work / f"best-{step}.pt"


def _save(content: dict[str, Any], path: Path) -> None:
    draft = path.with_suffix(".partial")
    with writing(path):
        try:
            torch.save(content, draft)
        except RuntimeError as error:  # as torch reports any failure to write
            draft.unlink(missing_ok=True)
            raise CannotWrite(f"Cannot write {path}. The disk may be full.") from error
        _flush(draft)
        draft.replace(path)


def _load(path: Path) -> dict[str, Any]:
    content: dict[str, Any] = torch.load(path, map_location="cpu", weights_only=True)
    return content


def _flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def _delete(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
