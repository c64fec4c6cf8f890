"""Fine-tuning Whisper."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tokenizers import AddedToken
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from corpus.pipeline.errors import Refusal
from corpus.pipeline.training.settings import DecodingSettings, TrainingSettings
from experiments.networks.checkpoints import Checkpoint
from experiments.networks.recognisers.task import RecognitionTask, check_layers
from experiments.networks.recognisers.whisper import hearing
from experiments.networks.recognisers.whisper.languages import ENGLISH, new_token, old_token
from experiments.networks.recognisers.whisper.recogniser import (
    SHORT_WINDOWS,
    WhisperRecogniser,
    language_ids,
    load_whisper,
)
from experiments.networks.training.examples import Example
from experiments.networks.training.features import FeatureCache

TOO_MANY_TOKENS = "Its text has more tokens than the model can write"
HOLDS_A_TOKEN = "Its text holds one of the model's own tokens"

_PROMPT_TOKENS = 4
_NOT_SCORED = -100
# On dev clips only a loop is tried again: one would outweigh all else, and unlikely texts are many.
_ON_DEV = DecodingSettings(min_log_probability=-math.inf)


class WhisperTask(RecognitionTask):
    def __init__(
        self,
        checkpoint: Checkpoint,
        examples: Sequence[Example],
        settings: TrainingSettings,
        cache: FeatureCache,
    ) -> None:
        model, processor = load_whisper(checkpoint)
        super().__init__(processor.feature_extractor.chunk_length)
        self._config, self._tokenizer = model.config, processor.tokenizer
        self._frozen, self._cache = settings.frozen_layers, cache

        if settings.kept_layers:
            raise Refusal("`kept_layers` is for CTC models: Whisper needs its whole encoder.")
        check_layers(settings, model.config.encoder_layers)

        languages, used = set(), set()
        for example in examples:
            if not self.fault(example):
                languages.add(example.language)
                used.update(self._tokens(example))

        own = _add_languages(model, self._tokenizer, sorted(languages))
        is_new = not any(map(old_token, languages))
        _set_generation(model, own, used if settings.own_tokens_only and is_new else None)
        setattr(model.config, SHORT_WINDOWS, settings.short_windows)

        self._names_language = len(own) > 1
        self.recogniser = WhisperRecogniser(model, processor)
        _thaw(model.model, self._frozen)

    def fault(self, example: Example) -> str:
        if fault := super().fault(example):
            return fault

        tokens = self._tokens(example)
        if _PROMPT_TOKENS + len(tokens) >= self._config.max_target_positions:
            return TOO_MANY_TOKENS
        return HOLDS_A_TOKEN if max(tokens) >= self._config.eos_token_id else ""

    def footprint(self, seconds: float) -> float:
        return self.recogniser.footprint(seconds)

    def forward(self, examples: Sequence[Example]) -> Tensor:
        speller = self.recogniser.speller
        inputs, targets = zip(*map(self._lesson, examples), strict=True)
        wanted = pad_sequence(list(targets), batch_first=True, padding_value=_NOT_SCORED)

        states = speller(pad_sequence(list(inputs), batch_first=True), self._heard(examples))
        is_scored = wanted != _NOT_SCORED
        scores = speller.scores(states[is_scored])
        return nn.functional.cross_entropy(scores, wanted[is_scored], reduction="sum")

    def guesses(self, examples: Sequence[Example]) -> list[str]:
        seconds, languages = [one.seconds for one in examples], [one.language for one in examples]
        readings = self.recogniser.spell(self._heard(examples), seconds, languages, _ON_DEV)
        return [reading.text for reading in readings]

    def save(self, folder: Path) -> None:
        self.recogniser.speller.write_back()
        self._tokenizer.clean_up_tokenization_spaces = False  # it would join `l' o` and `a ?`
        self.recogniser.model.save_pretrained(folder)
        self.recogniser.processor.save_pretrained(folder)

    def _tokens(self, example: Example) -> list[int]:
        encoded = self._tokenizer.backend_tokenizer.encode(
            f" {example.text}", add_special_tokens=False
        )
        return list(encoded.ids)

    def _lesson(self, example: Example) -> tuple[Tensor, Tensor]:
        """One language is not learned as the first token, which would unlearn "no speech" there."""
        prompt = self.recogniser.prompt(self.recogniser.language_id(example.language))
        tokens = [*prompt, *self._tokens(example), self._config.eos_token_id]
        rows = self.recogniser.speller.rows(tokens)

        targets = rows[1:].clone()
        targets[int(self._names_language) : len(prompt) - 1] = _NOT_SCORED
        return rows[:-1], targets

    def _heard(self, examples: Sequence[Example]) -> hearing.Heard:
        encoder = self.recogniser.model.model.encoder
        return hearing.heard(encoder, [self._frames(one) for one in examples], self._frozen)

    def _frames(self, example: Example) -> Tensor:
        recogniser = self.recogniser
        encoder, is_short = recogniser.model.model.encoder, recogniser.is_short

        def spectrum() -> Tensor:
            samples = example.samples(recogniser.rate)
            return hearing.spectrum(recogniser.processor.feature_extractor, samples)

        def lower_layers() -> Tensor:
            frames = hearing.embedded(encoder, spectrum(), is_short)
            encoder.layers[: self._frozen].eval()
            return hearing.through(encoder, [frames], slice(self._frozen)).frames[0]

        if self._frozen:
            return self._cache.get(example.id, lower_layers)
        columns = self._cache.get(example.id, spectrum)
        return hearing.embedded(encoder, columns, is_short, is_random=self.training)


def _add_languages(model: Any, tokenizer: Any, languages: list[str]) -> dict[str, int]:
    """Each language's token. One that is new starts as a copy of English's."""
    if not language_ids(model):
        return {}

    known = tokenizer.get_vocab()
    tokens = [old if (old := old_token(one)) in known else new_token(one) for one in languages]
    new = [token for token in dict.fromkeys(tokens) if token not in known]

    # Older tokenizers leave out the time stamps, whose rows the model has all the same.
    stamps = range(model.config.vocab_size - len(tokenizer))
    tokenizer.add_tokens([f"<|{number * 0.02:.2f}|>" for number in stamps])
    tokenizer.add_tokens([AddedToken(token, special=True, normalized=False) for token in new])

    if new:
        table = model.resize_token_embeddings(len(tokenizer), mean_resizing=False).weight
        table.data[tokenizer.convert_tokens_to_ids(new)] = table.data[known[ENGLISH]].clone()
    return {str(token): tokenizer.convert_tokens_to_ids(token) for token in tokens}


def _set_generation(model: Any, languages: dict[str, int], only: set[int] | None) -> None:
    """What `generate` reads, and the recogniser too. Stock Whisper bars `:`, `=`, `/` and more."""
    generation, end = model.generation_config, model.config.eos_token_id
    stamps_from = generation.no_timestamps_token_id + 1
    every_language = language_ids(model) | languages

    barred = {*range(end + 1, stamps_from), *every_language.values()}
    if only is not None:
        barred |= set(range(end)) - only
    generation.suppress_tokens = sorted(barred)
    generation.begin_suppress_tokens = [end]
    generation.forced_decoder_ids = model.config.forced_decoder_ids = None

    if languages:
        generation.lang_to_id = every_language if only is None else languages
        generation.language = next(iter(languages)) if len(languages) == 1 else None
        generation.task = "transcribe"


def _thaw(network: Any, frozen_layers: int) -> None:
    network.requires_grad_(True)
    encoder = network.encoder
    frozen = [encoder.embed_positions, network.decoder.embed_tokens]  # the speller has its rows
    if frozen_layers:
        frozen += [encoder.conv1, encoder.conv2, *encoder.layers[:frozen_layers]]
    for module in frozen:
        module.requires_grad_(False)
