"""The paper's recipe for OmniVoice. The samples, the batches and the loss are the package's own."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from omnivoice.data.collator import PaddingDataCollator
from omnivoice.data.processor import OmniVoiceSampleProcessor
from omnivoice.training.config import TrainingConfig
from torch import Tensor

from corpus.pipeline.training.settings import TrainingSettings
from corpus.pipeline.training.speech import LONGEST_SECONDS, SHORTEST_SECONDS, paper_length
from experiments.networks.checkpoints import Checkpoint
from experiments.networks.synthesis.parts import (
    ENGLISH,
    codec_of,
    load_codec,
    load_voice,
    new_id,
    old_id,
)
from experiments.networks.training.examples import Example
from experiments.networks.training.features import FeatureCache
from experiments.networks.training.task import Length, Recipe, Task

_PEAK = 0.9  # as the package's reader scales each clip before it is tokenised
_IGNORED = -100  # the label of a token that is not asked for

_CHANCES = (
    "prompt_ratio_range",
    "mask_ratio_range",
    "drop_cond_ratio",
    "language_ratio",
    "use_pinyin_ratio",
    "instruct_ratio",
    "only_instruct_ratio",
)
# On dev, it is given the text and the language, and has to fill in half of the sound.
_ON_DEV = {
    "prompt_ratio_range": (0.0, 0.0),
    "mask_ratio_range": (0.5, 0.5),
    "drop_cond_ratio": 0.0,
    "language_ratio": 1.0,
}


def recipe_for(
    checkpoint: Checkpoint,
    pretrained: Checkpoint,
    examples: Sequence[Example],
    batch_seconds: float,
) -> Recipe:
    """`pretrained` is the model that `checkpoint` came of, or that one itself."""
    mean_seconds = sum(example.seconds for example in examples) / max(len(examples), 1)
    length = partial(_length, mean_seconds, batch_seconds)
    return Recipe(checkpoint.identity, partial(VoiceTask, checkpoint, codec_of(pretrained)), length)


def _length(mean_seconds: float, batch_seconds: float, clips: int, languages: int) -> Length:
    return Length(*paper_length(clips, languages, mean_seconds, batch_seconds))


class VoiceTask(Task):
    def __init__(
        self,
        checkpoint: Checkpoint,
        codec: Checkpoint,
        examples: Sequence[Example],
        settings: TrainingSettings,
        cache: FeatureCache,
    ) -> None:
        super().__init__()
        self.model, self._tokenizer = load_voice(checkpoint)
        self._add_languages(sorted({example.language for example in examples}))

        self._codec = _Codec(codec)
        self._cache = cache

        usual = {name: getattr(TrainingConfig(), name) for name in _CHANCES}
        shape = self.model.config.num_audio_codebook, self.model.config.audio_mask_id
        self._processor = OmniVoiceSampleProcessor(self._tokenizer, *shape, **usual)
        self._dev_processor = OmniVoiceSampleProcessor(self._tokenizer, *shape, **usual | _ON_DEV)

    def fault(self, example: Example) -> str:
        if SHORTEST_SECONDS <= example.seconds <= LONGEST_SECONDS:
            return ""
        return f"It is not between {SHORTEST_SECONDS:g} and {LONGEST_SECONDS:g} seconds long"

    def can_check(self, example: Example) -> bool:
        return not self.fault(example)

    def size(self, example: Example) -> int:
        return math.ceil(example.seconds * self._codec.frame_rate)

    def forward(self, examples: Sequence[Example]) -> Tensor:
        batch = self._batch([self._processor(self._sample(one)) for one in examples])
        loss: Tensor = self.model(**batch).loss * sum(map(self.size, examples))
        return loss

    def errors(self, examples: Sequence[Example]) -> list[tuple[int, int]]:
        """Of the audio tokens that are hidden, which are the same ones at every check."""
        samples = []
        for sample in map(self._sample, examples):
            with torch.random.fork_rng(devices=[]):
                torch.default_generator.manual_seed(0)
                samples.append(self._dev_processor(sample))

        batch = self._batch(samples)
        labels = batch.pop("labels")
        is_asked = labels != _IGNORED
        is_wrong = is_asked & (self.model(**batch).logits.argmax(-1) != labels)
        return list(zip(is_wrong.sum((1, 2)).tolist(), is_asked.sum((1, 2)).tolist(), strict=True))

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self._tokenizer.save_pretrained(folder)

    def tokens(self, example: Example) -> Tensor:
        """A clip is tokenised when it is first drawn."""
        return self._cache.get(example.id, partial(self._codec.encode, example, self.model.device))

    def _add_languages(self, languages: list[str]) -> None:
        """Each new one's token starts as English's."""
        tokenizer, known = self._tokenizer, self._tokenizer.get_vocab()
        new = [new_id(code) for code in languages if not old_id(code) and new_id(code) not in known]
        tokenizer.add_tokens(new, special_tokens=True)

        if len(tokenizer) > self.model.get_input_embeddings().num_embeddings:
            self.model.llm.resize_token_embeddings(len(tokenizer), mean_resizing=False)
            self.model.config.llm_config.vocab_size = len(tokenizer)

        rows = self.model.get_input_embeddings().weight.detach()
        english = rows[tokenizer(ENGLISH, add_special_tokens=False).input_ids].mean(dim=0)
        rows[tokenizer.convert_tokens_to_ids(new)] = english

    def _sample(self, example: Example) -> dict[str, Any]:
        language = old_id(example.language) or new_id(example.language)
        label = {"text": example.text, "language_id": language}
        return {"audio_tokens": self.tokens(example), "label": label}

    def _batch(self, samples: list[dict[str, Any]]) -> dict[str, Tensor]:
        batch = PaddingDataCollator(self._processor, batch_tokens=0)(samples)
        return {name: one.to(self.model.device) for name, one in batch.items()}


class _Codec:
    """No part of the network that learns, so it is never saved or put in training mode."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._network, self._extractor = load_codec(checkpoint)
        self.frame_rate: int = self._network.config.frame_rate

    def encode(self, example: Example, device: torch.device) -> Tensor:
        rate = self._extractor.sampling_rate
        samples = example.samples(rate)
        samples = samples / (np.abs(samples).max() + 1e-7) * _PEAK
        heard = self._extractor(raw_audio=samples, sampling_rate=rate, return_tensors="pt")

        with torch.autocast(device.type, enabled=False):
            encoded = self._network.to(device).encode(heard["input_values"].to(device))
        codes: Tensor = encoded.audio_codes[0]
        return codes
