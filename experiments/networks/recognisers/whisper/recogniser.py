"""A Whisper checkpoint, as something that transcribes."""

from collections.abc import Iterable, Sequence
from typing import Any

import torch
import transformers
from torch import Tensor, nn
from transformers.models.whisper.tokenization_whisper import LANGUAGES, TASK_IDS

from corpus.pipeline.audio.samples import Samples
from corpus.pipeline.errors import Refusal
from corpus.pipeline.training.settings import DecodingSettings
from experiments.networks.checkpoints import Checkpoint
from experiments.networks.loading import loading, whisper_model
from experiments.networks.recognisers.transcripts import Reading
from experiments.networks.recognisers.whisper import decoding, hearing
from experiments.networks.recognisers.whisper.hearing import Heard
from experiments.networks.recognisers.whisper.languages import ENGLISH, new_token, old_token
from experiments.networks.recognisers.whisper.speller import Speller

SHORT_WINDOWS = "trained_on_short_windows"  # in a saved model's configuration

_TOKENS_A_SECOND = 60  # fast speech, in a script of three tokens a letter
_SPARE_TOKENS = 16
_NEEDED = ("<|endoftext|>", "<|startoftranscript|>", "<|notimestamps|>")
_ENGLISH_ONLY_END = 50256  # such a model has the tokens of languages, and never learnt them


def load_whisper(checkpoint: Checkpoint) -> tuple[Any, Any]:
    """Its model and its processor."""
    with loading(checkpoint) as options:
        model = whisper_model(checkpoint, options)
        processor = transformers.WhisperProcessor.from_pretrained(checkpoint.folder, **options)

    _check_tokens(checkpoint, model.config, processor.tokenizer)
    _describe_tokens(model, processor.tokenizer)
    return model.eval().requires_grad_(False), processor


def _check_tokens(checkpoint: Checkpoint, config: Any, tokenizer: Any) -> None:
    """Those that spell text come first, then the end of a text, and then those of prompts."""
    ids = tokenizer.get_vocab()
    end, *prompts = (ids.get(token, -1) for token in _NEEDED)
    if not 0 < end < min(prompts) <= max(prompts) < config.vocab_size:
        raise Refusal(
            f"The tokenizer of {checkpoint.name} is missing, or is not that of a Whisper of its "
            "size. Save the model's processor into its folder, with `save_pretrained`."
        )


def _describe_tokens(model: Any, tokenizer: Any) -> None:
    """Older checkpoints, and any that was made from a configuration, do not say what these are."""
    generation, ids = model.generation_config, tokenizer.get_vocab()
    if hasattr(generation, "no_timestamps_token_id"):
        return

    end, start, generation.no_timestamps_token_id = (ids[token] for token in _NEEDED)
    for config in (model.config, generation):
        config.eos_token_id, config.decoder_start_token_id = end, start

    languages = {token: ids[token] for code in LANGUAGES if (token := f"<|{code}|>") in ids}
    tasks = {task: ids[f"<|{task}|>"] for task in TASK_IDS if f"<|{task}|>" in ids}
    if ENGLISH in languages and "transcribe" in tasks and end != _ENGLISH_ONLY_END:
        generation.is_multilingual = True
        generation.lang_to_id, generation.task_to_id = languages, tasks
    generation._from_model_config = False  # or loading would make it anew, without these


class WhisperRecogniser(nn.Module):
    pass_seconds = 240.0

    def __init__(self, model: Any, processor: Any) -> None:
        super().__init__()
        self.model, self.processor = model, processor
        self.rate: int = processor.feature_extractor.sampling_rate
        self.max_seconds: float = processor.feature_extractor.chunk_length
        self.is_short: bool = getattr(model.config, SHORT_WINDOWS, False)

        self._specials: dict[str, int] = processor.tokenizer.get_vocab()
        self._languages = language_ids(model)
        self._start = self._specials["<|startoftranscript|>"]
        self._task = [self._specials["<|transcribe|>"]] if self._languages else []
        self._task.append(self._specials["<|notimestamps|>"])

        end, barred = model.config.eos_token_id, model.generation_config.suppress_tokens or ()
        prompts = [self._start, *self._languages.values(), *self._task]
        self.speller = Speller(model, [*set(range(end)).difference(barred), end, *prompts])

    def footprint(self, seconds: float) -> float:
        return hearing.short_seconds(seconds) if self.is_short else self.max_seconds

    def language_id(self, language: str) -> int | None:
        own = self._languages.get(new_token(language))
        return own or self._languages.get(old_token(language) or "")

    def prompt(self, language_id: int | None) -> list[int]:
        """A model for English alone takes no language."""
        return [self._start, *([language_id] if language_id else []), *self._task]

    def read(
        self, clips: Sequence[Samples], languages: Sequence[str], settings: DecodingSettings
    ) -> list[Reading]:
        encoder, extractor = self.model.model.encoder, self.processor.feature_extractor
        spectra = [hearing.spectrum(extractor, samples) for samples in clips]
        frames = [hearing.embedded(encoder, columns, self.is_short) for columns in spectra]
        seconds = [len(samples) / self.rate for samples in clips]
        return self.spell(hearing.heard(encoder, frames), seconds, languages, settings)

    def spell(
        self,
        heard: Heard,
        seconds: Iterable[float],
        languages: Sequence[str],
        settings: DecodingSettings,
    ) -> list[Reading]:
        ids = [self.language_id(language) for language in languages]
        silence, likeliest = self._first_impressions(heard)
        prompts = [self.prompt(own or guess) for own, guess in zip(ids, likeliest, strict=True)]

        room = self.model.config.max_target_positions - len(prompts[0])
        most = [min(_SPARE_TOKENS + int(_TOKENS_A_SECOND * one), room) for one in seconds]
        rows = torch.stack([self.speller.rows(prompt) for prompt in prompts])
        question = decoding.Question(heard, rows, torch.tensor(most, device=rows.device))
        return decoding.read(self.speller, question, silence, self._text, settings)

    def _first_impressions(self, heard: Heard) -> tuple[list[float], Sequence[int | None]]:
        """How likely each clip is to hold no speech, and which of the model's languages it is."""
        count = len(heard.frames)
        states = self.speller(self.speller.rows([self._start] * count)[:, None], heard)[:, 0]
        scores: Tensor = self.model.proj_out(states).float()

        no_speech = self._specials["<|notimestamps|>"] - 1  # its name differs between versions
        silence = scores.softmax(1)[:, no_speech].tolist()
        if not (ids := list(self._languages.values())):
            return silence, [None] * count
        return silence, [ids[place] for place in scores[:, ids].argmax(1).tolist()]

    def _text(self, tokens: list[int]) -> str:
        text: str = self.processor.tokenizer.backend_tokenizer.decode(tokens)
        return text.strip()


def language_ids(model: Any) -> dict[str, int]:
    return dict(getattr(model.generation_config, "lang_to_id", None) or {})
