"""Saying a text in the voice of a clip."""

from pathlib import Path
from typing import Any

import numpy as np
from accelerate.utils import set_seed
from omnivoice.utils.duration import RuleDurationEstimator

from corpus.pipeline.training.speech import SpeechSettings
from experiments.networks.checkpoints import find
from experiments.networks.synthesis.parts import codec_of, load_codec, load_voice, new_id, old_id
from experiments.networks.training.examples import Sound
from experiments.networks.training.machine import torch_device

Voice = tuple[Path, str]  # a clip's file, and its text


class Speaker:
    """`pretrained` is the model that `model` came of, which has the audio tokenizer."""

    def __init__(self, model: str, pretrained: str, settings: SpeechSettings, device: str) -> None:
        device, self._settings = torch_device(device), settings
        network, tokenizer = load_voice(find(model))
        codec, extractor = load_codec(codec_of(find(pretrained)))

        self._network = network.to(device)
        network.text_tokenizer, network.audio_tokenizer = tokenizer, codec.to(device)
        network.sampling_rate = extractor.sampling_rate
        network.duration_estimator = RuleDurationEstimator()
        self._added = set(tokenizer.get_added_vocab())
        self._prompts: dict[Voice, Any] = {}

    def say(self, text: str, language: str, voice: Voice | None, seed: int) -> Sound:
        """With no voice, it picks its own."""
        set_seed(seed)
        [samples] = self._network.generate(
            text,
            language=self._id_of(language),
            voice_clone_prompt=voice and self._prompt(voice),
            num_step=self._settings.decoding_steps,
            guidance_scale=self._settings.guidance,
        )
        return samples.astype(np.float32), self._network.sampling_rate

    def _id_of(self, language: str) -> str | None:
        if new_id(language) not in self._added:
            return old_id(language)

        self._network.supported_language_ids().add(new_id(language))  # or it is passed over
        return new_id(language)

    def _prompt(self, voice: Voice) -> Any:
        if voice not in self._prompts:
            make, (file, text) = self._network.create_voice_clone_prompt, voice
            try:
                self._prompts[voice] = make(str(file), text)
            except ValueError:  # it took all of a soft clip for silence
                self._prompts[voice] = make(str(file), text, preprocess_prompt=False)
        return self._prompts[voice]
