"""OmniVoice, as its makers' package has it. Only the `synthesis` extra installs that."""

import warnings
from importlib import import_module

from corpus.pipeline.errors import Refusal

# It imports pydub, which looks for an ffmpeg that nothing here calls.
warnings.filterwarnings("ignore", module="pydub")

try:
    import_module("torchaudio")
except OSError as error:
    raise Refusal(
        "torchaudio does not match torch. Install both from one source: both for CUDA, or both "
        "for the processor."
    ) from error
