"""Transcribing clips of any length, with any recogniser."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from itertools import filterfalse

import numpy as np
import torch

from corpus.pipeline.audio.samples import Samples
from corpus.pipeline.audio.voice import is_silence
from corpus.pipeline.errors import Refusal
from corpus.pipeline.text import nfc
from corpus.pipeline.training.settings import DecodingSettings
from experiments.networks.checkpoints import find
from experiments.networks.recognisers.ctc.recogniser import CtcRecogniser, load_parts
from experiments.networks.recognisers.families import is_whisper
from experiments.networks.recognisers.task import LEAST_SECONDS
from experiments.networks.recognisers.transcripts import Doubt, Reading, Transcript
from experiments.networks.recognisers.whisper.recogniser import WhisperRecogniser, load_whisper
from experiments.networks.training.examples import Example
from experiments.networks.training.machine import (
    half_precision,
    thread_count,
    threads_set,
    torch_device,
)
from experiments.networks.training.sampling import passes

Recogniser = WhisperRecogniser | CtcRecogniser

_HELD_SECONDS = 600.0  # of clips that are read at once, to be batched by length
_PAUSE_SECONDS = 0.2


def load_recogniser(model: str, device: str = "auto") -> Recogniser:
    """`model` is a folder, or a name on the hub."""
    checkpoint, device = find(model), torch_device(device)
    if is_whisper(checkpoint):
        return WhisperRecogniser(*load_whisper(checkpoint)).to(device)
    return CtcRecogniser(load_parts(checkpoint), is_quickened=device == "cpu").to(device)


def transcribe(
    recogniser: Recogniser,
    examples: Iterable[Example],
    settings: DecodingSettings,
    threads: int | None = None,
) -> Iterator[Transcript]:
    """In the order given. By default it takes a thread for each core."""
    for held in _handfuls(recogniser, examples):
        yield from _transcribed(recogniser, held, settings, thread_count(threads))


def pieces(samples: Samples, rate: int, max_seconds: float) -> list[Samples]:
    """A long clip is cut at the quietest moment in the second half of each window."""
    most, pause = int(max_seconds * rate), int(_PAUSE_SECONDS * rate)
    found = []
    while len(samples) > most:
        energy = np.cumsum(np.square(samples[most // 2 : most], dtype=np.float64))
        cut = most // 2 + int(np.argmin(energy[pause:] - energy[:-pause])) + pause // 2
        found.append(samples[:cut])
        samples = samples[cut:]
    return [*found, samples] if len(samples) >= LEAST_SECONDS * rate else found


def _handfuls(recogniser: Recogniser, examples: Iterable[Example]) -> Iterator[list[Example]]:
    held, seconds = [], 0.0
    for example in examples:
        held.append(example)
        seconds += max(example.seconds, recogniser.footprint(example.seconds))
        if seconds >= _HELD_SECONDS:
            yield held
            held, seconds = [], 0.0
    if held:
        yield held


def _transcribed(
    recogniser: Recogniser, examples: Sequence[Example], settings: DecodingSettings, threads: int
) -> list[Transcript]:
    rate = recogniser.rate
    owners, clips = [], []
    for number, example in enumerate(examples):
        # Fine-tuning has only clips with text, so a model learns to write words for anything.
        heard = pieces(example.samples(rate), rate, recogniser.max_seconds)
        own = list(filterfalse(is_silence, heard))
        owners += [number] * len(own)
        clips += own

    def read(group: list[int]) -> dict[int, Reading]:
        languages = [examples[owners[place]].language for place in group]
        own = _read(recogniser, [clips[place] for place in group], languages, settings)
        return dict(zip(group, own, strict=True))

    readings: dict[int, Reading] = {}
    seconds = [recogniser.footprint(len(clip) / rate) for clip in clips]
    at_once = 1 if recogniser.pass_seconds else threads  # a clip in 8 bits can use only one core
    with threads_set(threads // at_once), ThreadPoolExecutor(at_once) as pool:
        for found in pool.map(read, passes(seconds, recogniser.pass_seconds)):
            readings |= found

    by_example: list[list[Reading]] = [[] for _ in examples]
    for place, owner in enumerate(owners):
        by_example[owner].append(readings[place])
    return [_joined(one.id, own) for one, own in zip(examples, by_example, strict=True)]


def _read(
    recogniser: Recogniser, clips: list[Samples], languages: list[str], settings: DecodingSettings
) -> list[Reading]:
    is_on_gpu = next(recogniser.parameters()).is_cuda
    precision = torch.autocast("cuda", half_precision()) if is_on_gpu else nullcontext()
    try:
        with torch.inference_mode(), precision:
            return recogniser.read(clips, languages, settings)
    except torch.OutOfMemoryError as error:
        if len(clips) == 1:
            raise Refusal("The GPU has too little memory for this model.") from error

    recogniser.pass_seconds /= 2
    halves = slice(len(clips) // 2), slice(len(clips) // 2, None)
    return [
        one for half in halves for one in _read(recogniser, clips[half], languages[half], settings)
    ]


def _joined(name: str, readings: Sequence[Reading]) -> Transcript:
    spoken = [reading for reading in readings if reading.text]
    if not spoken:
        return Transcript(name, "", 0.0, Doubt.NO_SPEECH)

    text = nfc(" ".join(word for reading in spoken for word in reading.text.split()))
    probabilities = [one for reading in spoken for one in reading.probabilities]
    doubt = next((reading.doubt for reading in spoken if reading.doubt), None)
    return Transcript(name, text, sum(probabilities) / len(probabilities), doubt)
