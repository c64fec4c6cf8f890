"""Loading OmniVoice and its audio tokenizer, and telling it which language to speak."""

from functools import cache
from typing import Any

import torch
import transformers
from omnivoice import OmniVoice
from omnivoice.utils.lang_map import LANG_IDS

from corpus.pipeline.errors import Refusal
from corpus.pipeline.languages import by_code
from experiments.networks.checkpoints import Checkpoint, find
from experiments.networks.loading import loading

CODEC = "eustlb/higgs-audio-v2-tokenizer"  # where the package looks, if a model has none inside
ENGLISH = "en"


def load_voice(checkpoint: Checkpoint) -> tuple[Any, Any]:
    """The network and its text tokenizer."""
    with loading(checkpoint) as options:
        description, _ = transformers.PreTrainedConfig.get_config_dict(checkpoint.folder, **options)
        if description.get("model_type") != "omnivoice":
            raise Refusal(f"{checkpoint.name} is not an OmniVoice model, such as k2-fsa/OmniVoice.")

        model = OmniVoice.from_pretrained(
            str(checkpoint.folder),
            train=True,  # or it would fetch an audio tokenizer by itself
            attn_implementation="sdpa",
            dtype=torch.float32,
            **options,
        )
        return model, transformers.AutoTokenizer.from_pretrained(checkpoint.folder, **options)


def codec_of(pretrained: Checkpoint) -> Checkpoint:
    own = pretrained.folder / "audio_tokenizer"
    return find(str(own) if own.is_dir() else CODEC)


def load_codec(checkpoint: Checkpoint) -> tuple[Any, Any]:
    """The audio tokenizer and its feature extractor."""
    with loading(checkpoint) as options:
        folder = checkpoint.folder
        codec = transformers.HiggsAudioV2TokenizerModel.from_pretrained(folder, **options)
        return codec.eval(), transformers.AutoFeatureExtractor.from_pretrained(folder, **options)


def old_id(language: str) -> str | None:
    """That of a language that OmniVoice was trained on. A variety counts as another language."""
    return language if language in LANG_IDS else _two_letter_ids().get(language)


def new_id(language: str) -> str:
    """It is a token of its own, which no transcript has."""
    return f"<|lang:{language}|>"


@cache
def _two_letter_ids() -> dict[str, str]:
    return {found.code: code for code in LANG_IDS if len(code) == 2 and (found := by_code(code))}
