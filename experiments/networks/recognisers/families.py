"""Telling Whisper from a CTC model."""

import transformers

from corpus.pipeline.errors import Refusal
from experiments.networks.checkpoints import Checkpoint
from experiments.networks.loading import loading


def is_whisper(checkpoint: Checkpoint) -> bool:
    """Otherwise it is a CTC model, or an encoder for one. Anything else is refused."""
    with loading(checkpoint) as options:
        config = transformers.AutoConfig.from_pretrained(checkpoint.folder, **options)

    if config.model_type != "whisper" and type(config) not in transformers.MODEL_FOR_CTC_MAPPING:
        raise Refusal(
            f"{checkpoint.name} is a {config.model_type} model, not Whisper or a CTC model. "
            "Choose one such as openai/whisper-small or facebook/mms-300m."
        )
    return bool(config.model_type == "whisper")
