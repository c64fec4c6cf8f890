"""Turns samples of speech into vectors that lie close for one person's voice."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from corpus.pipeline.audio.samples import Samples
from corpus.pipeline.audio.source import Source
from corpus.pipeline.diarization.features import filterbank
from corpus.pipeline.diarization.segmentation import RATE, levelled
from corpus.pipeline.networks.runtime import batched, fed_ahead
from corpus.pipeline.spans import Span

Vectors = NDArray[np.float32]  # one a row

_BATCH = {"cpu": 4, "cuda": 128}


def embed(source: Source, model: Path, device: str, threads: int, spans: Sequence[Span]) -> Vectors:
    """A unit vector for each span. Only spans of one length can share a batch."""
    network = batched(model, device)
    order = sorted(range(len(spans)), key=lambda index: (spans[index].length, spans[index]))

    def run(sounds: Samples) -> Vectors:
        return network(np.stack([filterbank(sound) for sound in levelled(sounds)]))

    batches = _batches(source, [spans[index] for index in order], _BATCH[device])
    return units(np.concatenate(list(fed_ahead(run, batches, device, threads)))[np.argsort(order)])


def units(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    scaled: Vectors = np.nan_to_num(vectors / np.maximum(lengths, 1e-9))
    return scaled


def _batches(source: Source, spans: Sequence[Span], size: int) -> Iterator[Samples]:
    for _, alike in itertools.groupby(spans, key=lambda span: span.length):
        while batch := list(itertools.islice(alike, size)):
            yield np.stack([source.read(span, RATE) for span in batch])
