"""The model and settings that suit this machine, for someone who does not want to choose."""

from experiments.networks.training.machine import torch_device


def recipe_for(seconds: float, model: str = "") -> tuple[str, dict[str, object]]:
    """For that much transcribed speech."""
    if torch_device("auto") == "cuda":
        return model or "openai/whisper-small", {}
    return model or "facebook/wav2vec2-base-960h", {"steps": 600, "batch_size": 8}
