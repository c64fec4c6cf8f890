"""Loading a checkpoint that has been found."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
import transformers

from corpus.pipeline.errors import Refusal
from experiments.networks.checkpoints import Checkpoint, not_ctc


@contextmanager
def loading(checkpoint: Checkpoint) -> Iterator[dict[str, Any]]:
    """Gives the options for `from_pretrained`, and makes its failures the user's to mend."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield {"local_files_only": True, "trust_remote_code": False}
    except (Refusal, MemoryError):
        raise
    except Exception as error:  # each format's reader has errors of its own
        cause = str(error).strip().partition("\n")[0][:300] or type(error).__name__
        raise Refusal(f"The model {checkpoint.name} cannot be loaded: {cause}") from error


def load_ctc(checkpoint: Checkpoint) -> tuple[Any, Any, Any]:
    """Its model, ready to listen, with its feature extractor and its tokenizer."""
    folder = checkpoint.folder
    with loading(checkpoint) as options:
        config = transformers.AutoConfig.from_pretrained(folder, **options)
        if type(config) not in transformers.MODEL_FOR_CTC_MAPPING:
            raise not_ctc(checkpoint, f"it is a {config.model_type} model")

        model, report = transformers.AutoModelForCTC.from_pretrained(
            folder, dtype=torch.float32, output_loading_info=True, **options
        )
        check_weights(checkpoint, report["missing_keys"])
        if any("head" in key for key in report["missing_keys"]):
            raise not_ctc(checkpoint, "it was never trained to write letters")

        extractor = transformers.AutoFeatureExtractor.from_pretrained(folder, **options)
        return (
            model.eval(),
            extractor,
            transformers.AutoTokenizer.from_pretrained(folder, **options),
        )


def whisper_model(checkpoint: Checkpoint, options: dict[str, Any]) -> Any:
    """For use within `loading`."""
    model, report = transformers.WhisperForConditionalGeneration.from_pretrained(
        checkpoint.folder,
        dtype=torch.float32,
        attn_implementation="sdpa",
        output_loading_info=True,
        **options,
    )
    check_weights(checkpoint, report["missing_keys"])
    return model


def check_weights(checkpoint: Checkpoint, missing: Iterable[str]) -> None:
    """transformers fills any that a file lacks with random ones, and only logs it."""
    if any("layers" in key for key in missing):
        raise Refusal(f"The weights of {checkpoint.name} do not fit its configuration.")


def blank_of(config: Any) -> int:
    """The token for "nothing new in this frame". Most families use their padding for it."""
    own = getattr(config, "blank_token_id", None)
    return int((config.pad_token_id or 0) if own is None else own)
