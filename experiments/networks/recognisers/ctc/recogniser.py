"""A CTC checkpoint, as something that transcribes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
import transformers
from torch import Tensor, nn

from corpus.pipeline.audio.samples import Samples
from corpus.pipeline.errors import Refusal
from corpus.pipeline.training.settings import DecodingSettings
from experiments.networks.checkpoints import Checkpoint
from experiments.networks.loading import blank_of, check_weights, loading
from experiments.networks.quickening import quicken
from experiments.networks.recognisers.ctc.alphabet import NO_LETTERS, Alphabet, alphabet_of
from experiments.networks.recognisers.ctc.layers import layers_of
from experiments.networks.recognisers.transcripts import Reading, doubt_of

MAX_SECONDS = 30.0  # attention's memory grows with the square of a clip's length

_TOKENIZERS = ("vocab.json", "tokenizer.json", "tokenizer_config.json")


@dataclass(frozen=True)
class Parts:
    model: Any
    extractor: Any
    tokenizer: Any  # None for an encoder that was never trained to write
    alphabet: Alphabet


def load_parts(checkpoint: Checkpoint) -> Parts:
    folder = checkpoint.folder
    with loading(checkpoint) as options:
        model, report = transformers.AutoModelForCTC.from_pretrained(
            folder, dtype=torch.float32, output_loading_info=True, **options
        )
        extractor = transformers.AutoFeatureExtractor.from_pretrained(folder, **options)
        model.eval().requires_grad_(False)

        missing = report["missing_keys"]
        check_weights(checkpoint, missing)
        for key in missing:
            if key.endswith("masked_spec_embed"):  # left out of wav2vec2-base-960h, for one
                model.get_parameter(key).zero_()
        if any("head" in key for key in missing):
            return Parts(model, extractor, None, NO_LETTERS)

        if not any((folder / name).exists() for name in _TOKENIZERS):
            raise Refusal(
                f"{checkpoint.name} has no tokenizer to say what its outputs write. "
                "Save the model's processor into its folder, with `save_pretrained`."
            )
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **options)
    alphabet = alphabet_of(tokenizer, model.config.vocab_size, blank_of(model.config))
    return Parts(model, extractor, tokenizer, alphabet)


class CtcRecogniser(nn.Module):
    max_seconds = MAX_SECONDS

    def __init__(self, parts: Parts, is_quickened: bool) -> None:
        """Quickened, it runs on the processor in 8 bits, and takes one clip at a time."""
        super().__init__()
        self.pass_seconds = 0.0 if is_quickened else 120.0
        if is_quickened:
            quicken(parts.model)

        self.layers = layers_of(parts.model, parts.extractor)
        self.rate: int = parts.extractor.sampling_rate
        self._alphabet = parts.alphabet

    def footprint(self, seconds: float) -> float:
        return seconds

    def read(
        self, clips: Sequence[Samples], languages: Sequence[str], settings: DecodingSettings
    ) -> list[Reading]:
        if self._alphabet is NO_LETTERS:
            return [Reading("", (), doubt_of("", 0, settings)) for _ in clips]

        scores, lengths = self.layers([self.layers.features(samples) for samples in clips])
        pairs = zip(scores, lengths, strict=True)
        return [best_path(own[:length], self._alphabet, settings) for own, length in pairs]


def best_path(scores: Tensor, alphabet: Alphabet, settings: DecodingSettings) -> Reading:
    """A letter's probability is its highest in the frames that write it."""
    highest, rows = scores.float().softmax(1).max(1)
    rows, runs = torch.unique_consecutive(rows, return_inverse=True)
    peaks = highest.new_zeros(len(rows)).scatter_reduce(0, runs, highest, "amax")

    letters = [alphabet.letters[row] for row in rows.tolist()]
    text = " ".join("".join(letters).split())
    written = zip(letters, peaks.tolist(), strict=True)
    probabilities = tuple(peak for letter, peak in written if letter and text)

    mean = sum(map(math.log, probabilities)) / max(len(probabilities), 1)
    return Reading(text, probabilities, doubt_of(text, mean, settings))
