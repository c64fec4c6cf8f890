"""Fine-tuning a CTC model."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn

from corpus.pipeline.training.settings import DecodingSettings, TrainingSettings
from experiments.networks.checkpoints import Checkpoint
from experiments.networks.recognisers.ctc.alphabet import frames_needed, spelling, tokenizer_for
from experiments.networks.recognisers.ctc.layers import Omnilingual, layers_of
from experiments.networks.recognisers.ctc.recogniser import MAX_SECONDS, best_path, load_parts
from experiments.networks.recognisers.task import RecognitionTask, check_layers
from experiments.networks.training.examples import Example
from experiments.networks.training.features import FeatureCache

TOO_MANY_LETTERS = "Its text has more letters than its sound has frames"

_NEW_ROW_SPREAD = 0.02  # as transformers starts any layer


class CtcTask(RecognitionTask):
    def __init__(
        self,
        checkpoint: Checkpoint,
        examples: Sequence[Example],
        settings: TrainingSettings,
        cache: FeatureCache,
    ) -> None:
        super().__init__(MAX_SECONDS)
        self._parts, self._cache = load_parts(checkpoint), cache
        self._rate = self._parts.extractor.sampling_rate
        self.layers = layers_of(self._parts.model, self._parts.extractor)

        counts = Counter[str](" ")
        for example in examples:
            if not self.fault(example):
                counts.update(spelling(example.text))
        self.alphabet = self._parts.alphabet.extended(counts)
        self._extend_head()

        check_layers(settings, self.layers.depth)
        self.layers.prepare(settings.frozen_layers, settings.kept_layers)

    def fault(self, example: Example) -> str:
        if fault := super().fault(example):
            return fault

        frames = self.layers.frame_count(round(example.seconds * self._rate))
        return TOO_MANY_LETTERS if frames_needed(example.text) > frames else ""

    def head(self) -> list[nn.Parameter]:
        return list(self.layers.head.parameters())

    def forward(self, examples: Sequence[Example]) -> Tensor:
        scores, lengths = self._scores(examples)
        spellings = [self.alphabet.rows(example.text) for example in examples]
        return nn.functional.ctc_loss(
            scores.float().log_softmax(2).transpose(0, 1),
            torch.tensor([row for rows in spellings for row in rows], device=scores.device),
            torch.tensor(lengths),
            torch.tensor([len(rows) for rows in spellings]),
            blank=self.alphabet.blank,
            reduction="sum",
            zero_infinity=True,  # a clip may be a frame shorter than it says
        )

    def guesses(self, examples: Sequence[Example]) -> list[str]:
        pairs = zip(*self._scores(examples), strict=True)
        return [best_path(own[:end], self.alphabet, DecodingSettings()).text for own, end in pairs]

    def save(self, folder: Path) -> None:
        model, old = self._parts.model, self._parts.alphabet
        tokenizer = self._parts.tokenizer
        is_omnilingual = isinstance(self.layers, Omnilingual)

        # Omnilingual's processor counts on its own tokenizer, which can only be added to.
        if (
            is_omnilingual
            and tokenizer
            and self.alphabet.letters[: len(old.letters)] == old.letters
        ):
            tokenizer.add_tokens(list(self.alphabet.letters[len(old.letters) :]))
        else:
            tokenizer = tokenizer_for(self.alphabet)
            model.config.pad_token_id = self.alphabet.blank

        for part in (model, self._parts.extractor, tokenizer):
            part.save_pretrained(folder)

    def _extend_head(self) -> None:
        old, rows = self.layers.head, len(self.alphabet.letters)
        head = nn.Linear(old.in_features, rows).requires_grad_(False)
        head.weight.normal_(std=_NEW_ROW_SPREAD)
        head.bias.zero_()

        if self._parts.tokenizer is not None:
            head.weight[: old.out_features], head.bias[: old.out_features] = old.weight, old.bias
        setattr(self._parts.model, self.layers.head_name, head)
        self._parts.model.config.vocab_size = rows

    def _scores(self, examples: Sequence[Example]) -> tuple[Tensor, list[int]]:
        clips = [self._cache.get(one.id, partial(self._features, one)) for one in examples]
        scores: tuple[Tensor, list[int]] = self.layers(clips)
        return scores

    def _features(self, example: Example) -> Tensor:
        return self.layers.features(example.samples(self._rate))
