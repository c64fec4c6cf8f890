"""The lists and configuration that the `omnivoice` package's own scripts train on.

Paths lead from the folder, so the scripts are run in it.
"""

import math
from collections.abc import Iterable, Sequence

import msgspec

from corpus.pipeline.release.index import recording_of
from corpus.pipeline.training.settings import TrainingSettings
from corpus.pipeline.training.speech import OMNIVOICE, SpeechSettings, paper_length

_TOKENS_A_SECOND = 25  # of its audio tokenizer
_TEXT_SHARE = 0.3  # about as many more tokens go to a clip's text and tags


def sound_path(clip_id: str) -> str:
    return f"audio/{recording_of(clip_id)}/{clip_id}.flac"


def list_of(clips: Iterable[tuple[str, str, str]]) -> bytes:
    """Each is an id, a language and a text."""
    return msgspec.json.Encoder().encode_lines(
        {"id": clip_id, "audio_path": sound_path(clip_id), "text": text, "language_id": language}
        for clip_id, language, text in clips
    )


def configs(clips: Sequence[tuple[str, float]], has_dev: bool) -> dict[str, bytes]:
    """By file name. Each training clip is a language and a length in seconds."""
    settings, batch_seconds = TrainingSettings(), SpeechSettings().batch_seconds
    mean_seconds = sum(seconds for _, seconds in clips) / len(clips)
    languages = len({language for language, _ in clips})
    epochs, batch_size = paper_length(len(clips), languages, mean_seconds, batch_seconds)

    steps = round(epochs * math.ceil(len(clips) / batch_size))
    between_checks = math.ceil(steps / settings.dev_checks)
    training = {
        "init_from_checkpoint": OMNIVOICE,
        "steps": steps,
        "batch_tokens": round(batch_seconds * _TOKENS_A_SECOND * (1 + _TEXT_SHARE)),
        "learning_rate": settings.learning_rate,
        "warmup_ratio": settings.warm_up_share,
        "eval_steps": between_checks,
        "save_steps": between_checks,
        "num_workers": 1,  # each needs a shard of its own, and a small subset has few
    }
    splits = ["train", "dev"] if has_dev else ["train"]
    data = {split: [{"manifest_path": [f"tokens/{split}/data.lst"]}] for split in splits}

    files = {"train_config.json": training, "data_config.json": data}
    return {name: msgspec.json.format(msgspec.json.encode(one)) for name, one in files.items()}
