"""Whether a clip holds speech, by Silero's voice activity model."""

import functools
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from corpus.pipeline.audio.settings import AudioSettings
from corpus.pipeline.audio.source import Source
from corpus.pipeline.spans import Span

_MODEL = Path(__file__).parents[1] / "bundled" / "silero_vad.onnx"

# What the model takes: frames of 32 ms, each after the end of the one before.
_RATE = 16_000
_FRAME_MS, _FRAME, _CONTEXT = 32, 512, 64
_STATE_SHAPE = (1, 1, 128)

# The makers' rule for turning probabilities into speech.
_SHORTEST_SPEECH_MS = 250
_SHORTEST_PAUSE_MS = 100
_HYSTERESIS = 0.15

_FIRST_FRAMES, _MOST_FRAMES = 16, 512  # heard at one go


def has_speech(
    source: Source,
    spans: Sequence[Span],
    channels: Sequence[int | None],
    settings: AudioSettings,
) -> list[bool]:
    """One answer for each span, heard on its channel only as far as its first speech."""
    return [
        holds_speech(_probabilities(source, span, channel), span.length, settings.speech_threshold)
        for span, channel in zip(spans, channels, strict=True)
    ]


def holds_speech(probabilities: Iterable[float], length_ms: int, threshold: float) -> bool:
    """Whether Silero's `get_speech_timestamps` would find any. Stops as soon as that is sure."""
    start: int | None = None
    pause: int | None = None

    for index, probability in enumerate(probabilities):
        now = index * _FRAME_MS
        if probability >= threshold:
            start, pause = now if start is None else start, None
        elif start is not None and probability < max(threshold - _HYSTERESIS, 0.01):
            pause = now if pause is None else pause
            if now - pause >= _SHORTEST_PAUSE_MS:
                start = pause = None

        heard = min(now + _FRAME_MS, length_ms)
        if start is not None and pause is None and heard - start > _SHORTEST_SPEECH_MS:
            return True

    return start is not None and length_ms - start > _SHORTEST_SPEECH_MS


def _probabilities(source: Source, span: Span, channel: int | None) -> Iterator[float]:
    hidden = cell = np.zeros(_STATE_SHAPE, np.float32)
    context = np.zeros(_CONTEXT, np.float32)
    start, count = span.start, _FIRST_FRAMES

    while start < span.end:
        end = min(start + count * _FRAME_MS, span.end)
        samples = source.read(Span(start, end), _RATE, channel)
        samples = np.concatenate([context, samples, np.zeros(-len(samples) % _FRAME, np.float32)])
        frames = np.lib.stride_tricks.sliding_window_view(samples, _CONTEXT + _FRAME)[::_FRAME]

        inputs = {"input": np.ascontiguousarray(frames), "h": hidden, "c": cell}
        found, hidden, cell = _session().run(["speech_probs", "hn", "cn"], inputs)
        yield from found.ravel().tolist()

        context = samples[-_CONTEXT:]
        start, count = end, min(2 * count, _MOST_FRAMES)


@functools.cache
def _session() -> Any:
    # The variable stops the uploader, which starts on import. The call is for Windows's tracing.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.inter_op_num_threads = options.intra_op_num_threads = 1
    options.log_severity_level = 3  # errors only
    return onnxruntime.InferenceSession(_MODEL.read_bytes(), options, ["CPUExecutionProvider"])
