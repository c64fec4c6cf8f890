"""Sound to log-probabilities, by any CTC checkpoint."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from corpus.pipeline.alignment.emissions import BLANK, Emissions, LogProbs, frames_of
from corpus.pipeline.alignment.store import stored_frames
from corpus.pipeline.alignment.windows import Window, Windows
from corpus.pipeline.audio.samples import Samples
from corpus.pipeline.audio.source import Source
from corpus.pipeline.digests import digest
from corpus.pipeline.errors import Refusal
from corpus.pipeline.spans import Span
from experiments.networks.checkpoints import Checkpoint
from experiments.networks.loading import blank_of, load_ctc
from experiments.networks.quickening import quicken
from experiments.networks.spelling import Speller

_VERSION = 1  # raise it when the same sound gives other log-probabilities
_LEAST = 1e-13  # a probability, so that no path is impossible
_SHORTEST_MS = 200  # every model's convolutions fit in this
_PROBE_MS = 2400  # a whole number of frames at any usual rate


class Listener:
    def __init__(self, checkpoint: Checkpoint, device: str = "cpu", is_exact: bool = False) -> None:
        """With `is_exact`, the model runs just as transformers runs it."""
        self._stock, self._extractor, tokenizer = load_ctc(checkpoint)
        self._device = device if torch.cuda.is_available() else "cpu"
        self._is_exact = is_exact
        self.identity = digest(_VERSION, checkpoint.identity, is_exact)
        self.rate: int = self._extractor.sampling_rate

        probes = (np.zeros(self.rate * ms // 1000, "f") for ms in (400, 400 + _PROBE_MS))
        short, long = (self._logits(self._stock, probe) for probe in probes)
        self._own_frame_ms = _PROBE_MS / (len(long) - len(short))
        self.frame_ms = 10 * max(1, round(self._own_frame_ms / 10))

        blank = blank_of(self._stock.config)
        self.speller = Speller(tokenizer.get_vocab(), short.shape[1], blank)
        if len(self.speller.columns) < 2:
            raise Refusal(f"{checkpoint.name} has no letters in its vocabulary.")

    def emissions(
        self,
        open_source: Callable[[], AbstractContextManager[Source]],
        stem: Path,
        span: Span,
        channel: int | None,
    ) -> Emissions:
        """Through a file whose name starts with `stem`. What that holds is not heard again."""
        with ExitStack() as stack:

            @cache
            def windows() -> Windows:
                source = stack.enter_context(open_source())
                return Windows(partial(source.read, rate=self.rate, channel=channel), self.frame_ms)

            def listen(frame: int) -> tuple[range, LogProbs]:
                window = windows().holding(frame)
                return window.frames, self.in_window(window)

            path = stem.with_suffix(f".{digest(self.identity, channel)}.heard")
            frames = frames_of(span, self.frame_ms)
            rows = stored_frames(path, frames, len(self.speller.columns), listen)
        return Emissions(rows, frames.start * self.frame_ms, self.frame_ms)

    def log_probs(self, samples: Samples) -> LogProbs:
        """For one clip at `rate`, in the speller's columns, with a row for each whole frame."""
        count = len(samples) * 1000 // (self.rate * self.frame_ms)
        missing = max(0, self.rate * _SHORTEST_MS // 1000 - len(samples))
        if not count:
            return self.silence(0)

        padded = np.pad(samples, (0, missing + self.rate // 200))  # a frame reaches 5 ms further
        outputs = self._logits(self._model, padded).float().softmax(-1).nan_to_num_(0)

        columns = torch.from_numpy(self.speller.column_of_output).to(outputs.device)
        summed = outputs.new_zeros(len(outputs), len(self.speller.columns))
        rows = summed.index_add_(1, columns, outputs).clamp_(_LEAST, 1).log_().cpu().numpy()

        nearest = (np.arange(count) + 0.5) * self.frame_ms / self._own_frame_ms
        return np.asarray(rows.take(nearest.astype(np.intp), axis=0, mode="clip"))

    def in_window(self, window: Window) -> LogProbs:
        """For each of its own frames. Those that were left out as pauses are blank."""
        own = window.frames
        rows = self.silence(len(own))
        is_own = (own.start <= window.heard) & (window.heard < own.stop)
        if is_own.any():
            rows[window.heard[is_own] - own.start] = self.log_probs(window.samples)[is_own]
        return rows

    def silence(self, frames: int) -> LogProbs:
        rows = np.full((frames, len(self.speller.columns)), np.log(_LEAST), np.float32)
        rows[:, BLANK] = 0
        return rows

    @cached_property
    def _model(self) -> Any:
        """Made ready only once there is something to listen to."""
        if self._device == "cpu" and not self._is_exact:
            quicken(self._stock)
        return self._stock.to(self._device)

    def _logits(self, model: Any, samples: Samples) -> torch.Tensor:
        inputs = self._extractor(samples, sampling_rate=self.rate, return_tensors="pt")
        is_halved = model.device.type == "cuda" and not self._is_exact
        with torch.inference_mode(), torch.autocast("cuda", torch.float16, enabled=is_halved):
            logits: torch.Tensor = model(**inputs.to(model.device)).logits[0]
        return logits


@lru_cache(maxsize=1)
def listener(checkpoint: Checkpoint, identity: str, device: str) -> Listener:
    """Loaded once for each worker, and again if its files have changed."""
    return Listener(checkpoint, device)
