"""Whether and where a clip holds speech, by Silero's voice activity model."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from corpus.pipeline.audio.samples import Samples, decibels, peak
from corpus.pipeline.audio.settings import AudioSettings
from corpus.pipeline.audio.source import Source
from corpus.pipeline.networks.runtime import session
from corpus.pipeline.spans import Span

_MODEL = Path(__file__).parents[1] / "bundled" / "silero_vad.onnx"

# What the model takes: frames of 32 ms, each after the end of the one before.
_RATE = 16_000
_FRAME_MS, _FRAME, _CONTEXT = 32, 512, 64
_NO_STATE = np.zeros((1, 1, 128), np.float32)

# The makers' rule for turning probabilities into speech.
_SHORTEST_SPEECH_MS = 250
_SHORTEST_PAUSE_MS = 100
_PADDING_MS = 30
_HYSTERESIS = 0.15

_PROBED_AT = (1 / 2, 1 / 3)  # of the way through a clip

# Frames heard at one go. The model is sure of most utterances by the fifth.
_FIRST_FRAMES, _MOST_FRAMES = 5, 512

# The model misses speech that peaks under this. Turned up further, room noise passes for speech.
_QUIET_PEAK_DBFS = -36
_SILENT_PEAK_DBFS = -80  # the last bits of a 16-bit recording


def has_speech(
    source: Source,
    spans: Sequence[Span],
    channels: Sequence[int | None],
    settings: AudioSettings,
) -> list[bool]:
    """One answer for each span, heard on its channel only as far as its first speech."""
    clips = list(zip(spans, channels, strict=True))

    # An utterance opens softly, but one frame from within it settles most. The frames are all read
    # first, so that the model then stays in the processor's cache.
    unsure: Sequence[int] = range(len(clips))
    for share in _PROBED_AT:
        frames = {index: _frame_at(source, *clips[index], share) for index in unsure}
        unsure = [
            index
            for index, frame in frames.items()
            if not holds_speech(_run(frame, _NO_STATE, _NO_STATE)[0], _FRAME_MS, settings)
        ]

    def listen(span: Span, channel: int | None) -> bool:
        return any(
            holds_speech(_probabilities(source, span, channel, gain), span.length, settings)
            for gain in _gains(source, span, channel)
        )

    silent = {index for index in unsure if not listen(*clips[index])}
    return [index not in silent for index in range(len(clips))]


def speech_spans(source: Source, span: Span, settings: AudioSettings) -> list[Span]:
    """The speech in `span`, in the recording's time, by Silero's `get_speech_timestamps` rule."""
    *_, gain = _gains(source, span, None)
    probabilities = _probabilities(source, span, None, gain, _MOST_FRAMES)
    return [found.shifted(span.start) for found in spans_of(probabilities, span.length, settings)]


def speech_probabilities(samples: Samples) -> list[float]:
    """One for every 32 ms of a short sound at 16 kHz."""
    return _run(_framed(samples, np.zeros(_CONTEXT, np.float32)), _NO_STATE, _NO_STATE)[0]


def is_silence(samples: Samples) -> bool:
    """Whether a short sound at 16 kHz is faint, and holds no speech even when it is turned up.

    A louder one is never silence, since the model misses song.
    """
    loudest, quiet = peak(samples), decibels(_QUIET_PEAK_DBFS)
    if not decibels(_SILENT_PEAK_DBFS) < loudest < quiet:
        return loudest < quiet

    probabilities = speech_probabilities(samples * np.float32(quiet / loudest))
    return max(probabilities) < AudioSettings().speech_threshold


def holds_speech(probabilities: Iterable[float], length_ms: int, settings: AudioSettings) -> bool:
    """Whether the model is sure of a frame, or Silero's `get_speech_timestamps` would find speech.

    Takes no more probabilities than the answer needs.
    """
    sure_threshold = max(settings.sure_speech_threshold, settings.speech_threshold)
    return any(
        probability > sure_threshold or speech
        for probability, speech in _speech_so_far(probabilities, length_ms, settings)
    )


def spans_of(probabilities: Iterable[float], length_ms: int, settings: AudioSettings) -> list[Span]:
    found = _speech_so_far(probabilities, length_ms, settings)
    ends = {speech.start: speech.end for _, speech in found if speech}
    return [
        Span(max(start - _PADDING_MS, 0), min(end + _PADDING_MS, length_ms))
        for start, end in ends.items()
    ]


def _speech_so_far(
    probabilities: Iterable[float], length_ms: int, settings: AudioSettings
) -> Iterator[tuple[float, Span | None]]:
    """Each probability, with the speech now going on if that has already lasted long enough."""
    silence_threshold = max(settings.speech_threshold - _HYSTERESIS, 0.01)
    start: int | None = None  # of the speech now going on, in ms
    pause: int | None = None  # when it fell silent, if it has

    for index, probability in enumerate(probabilities):
        now = index * _FRAME_MS
        if probability >= settings.speech_threshold:
            start = now if start is None else start
            pause = None
        elif start is not None and probability < silence_threshold:
            pause = now if pause is None else pause
            if now - pause >= _SHORTEST_PAUSE_MS:
                start = pause = None

        heard = min(now + _FRAME_MS, length_ms)
        end = heard if pause is None or heard == length_ms else pause
        if start is not None and end - start > _SHORTEST_SPEECH_MS:
            yield probability, Span(start, end)
        else:
            yield probability, None


def _frame_at(source: Source, span: Span, channel: int | None, share: float) -> Samples:
    start = span.start + int(share * span.length)
    samples = source.read(Span(start, min(start + _FRAME_MS, span.end)), _RATE, channel)
    frame = np.zeros((1, _CONTEXT + _FRAME), np.float32)
    frame[0, _CONTEXT : _CONTEXT + len(samples)] = samples
    return frame


def _gains(source: Source, span: Span, channel: int | None) -> Iterator[float]:
    """A clip is heard as recorded. If it is quiet, it then gets a second hearing, turned up."""
    yield 1

    loudest = max(map(peak, source.blocks(span, channel)), default=0)
    if decibels(_SILENT_PEAK_DBFS) < loudest < decibels(_QUIET_PEAK_DBFS):
        yield decibels(_QUIET_PEAK_DBFS) / loudest


def _probabilities(
    source: Source, span: Span, channel: int | None, gain: float, fewest: int = 0
) -> Iterator[float]:
    """Of speech in each frame, worked out in ever longer steps for as long as they are wanted."""
    hidden = cell = _NO_STATE
    context = np.zeros(_CONTEXT, np.float32)
    start, heard = span.start, 0

    while start < span.end:
        count = min(max(heard * 2 // 3, fewest), _MOST_FRAMES) or _FIRST_FRAMES
        end = min(start + count * _FRAME_MS, span.end)
        frames = _framed(source.read(Span(start, end), _RATE, channel) * np.float32(gain), context)

        found, hidden, cell = _run(frames, hidden, cell)
        yield from found

        context = frames[-1, -_CONTEXT:]
        start, heard = end, heard + count


def _framed(samples: Samples, context: Samples) -> Samples:
    padding = np.zeros(-len(samples) % _FRAME, np.float32)
    frames = np.concatenate([samples, padding]).reshape(-1, _FRAME)
    contexts = np.concatenate([context[np.newaxis], frames[:-1, -_CONTEXT:]])
    return np.concatenate([contexts, frames], axis=1)


def _run(frames: Samples, hidden: Samples, cell: Samples) -> tuple[list[float], Samples, Samples]:
    inputs = {"input": frames, "h": hidden, "c": cell}
    found, hidden, cell = session(_MODEL).run(["speech_probs", "hn", "cn"], inputs)
    return found.ravel().tolist(), hidden, cell
