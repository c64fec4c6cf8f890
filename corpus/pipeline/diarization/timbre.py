"""A rough description of a voice that needs no network: its mean cepstrum."""

from collections.abc import Sequence

import numpy as np

from corpus.pipeline.audio.samples import Samples
from corpus.pipeline.audio.source import Source
from corpus.pipeline.diarization.embedding import Vectors
from corpus.pipeline.diarization.features import BANDS, log_energies
from corpus.pipeline.diarization.segmentation import RATE, levelled
from corpus.pipeline.spans import Span

_ORDERS = np.arange(1, 30)  # 0 would be the level
_COSINES = np.cos(np.pi / BANDS * np.outer(_ORDERS, np.arange(BANDS) + 0.5)) * np.sqrt(2 / BANDS)
_QUIET = 0.4  # the share of frames left out, since they tell more of the room than of the voice
_LEAST_VARIANCE = 0.01


def timbres(source: Source, spans: Sequence[Span]) -> Vectors:
    """A vector for each span, in units of how much the cepstrum varies within a span.

    So what changes from one speech sound to the next counts for little.
    """
    means, scatter, frames = [], np.zeros((len(_ORDERS), len(_ORDERS))), 0
    for span in spans:
        cepstra = _cepstra(levelled(source.read(span, RATE)))
        means.append(cepstra.mean(axis=0))
        scatter += len(cepstra) * np.cov(cepstra.T, bias=True)
        frames += len(cepstra)

    covariance = scatter / frames + _LEAST_VARIANCE * np.eye(len(_ORDERS))
    whitened: Vectors = np.stack(means) @ np.linalg.cholesky(np.linalg.inv(covariance))
    return whitened.astype(np.float32)


def _cepstra(sound: Samples) -> Samples:
    energies = log_energies(sound)
    voicing = energies[:, : BANDS // 3].max(axis=1)  # up to about 1 kHz
    loud = energies[voicing >= np.quantile(voicing, _QUIET)]
    cepstra: Samples = np.einsum("tb,ob->to", loud, _COSINES)
    return cepstra
