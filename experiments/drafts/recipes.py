"""The model and settings that suit a machine, for someone who does not want to choose."""

from typing import NamedTuple


class Usual(NamedTuple):
    model: str
    most_epochs: float
    most_hours: float  # of sound to go through, so that a large language takes no longer
    settings: dict[str, float]

    def for_text(self, seconds: float) -> dict[str, object]:
        epochs = min(self.most_epochs, 3600 * self.most_hours / seconds)
        return {"epochs": float(f"{epochs:.2g}"), **self.settings}


_ON_A_CPU = {"batch_size": 8, "learning_rate": 1e-4, "dev_checks": 4, "dev_clips": 200}

BY_DEVICE = {
    "cpu": Usual("openai/whisper-tiny", most_epochs=20, most_hours=3, settings=_ON_A_CPU),
    "cuda": Usual("openai/whisper-small", most_epochs=25, most_hours=300, settings={}),
}
