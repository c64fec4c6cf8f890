"""Checkpoints as people save them, which lack some of what those on the hub have."""

import json

import pytest
import transformers

from corpus.pipeline.errors import Refusal
from corpus.pipeline.training.settings import TrainingSettings
from experiments.networks.recognisers.recogniser import load_recogniser
from tests.builders.fine_tuning import fine_tune
from tests.builders.recognisers import example, tiny_ctc, tiny_whisper


def test_a_whisper_made_from_a_configuration_gets_its_languages_from_its_tokenizer(tmp_path):
    base = tiny_whisper(tmp_path / "base", window_seconds=2)
    config = transformers.WhisperConfig.from_pretrained(base)
    transformers.WhisperForConditionalGeneration(config).save_pretrained(base)

    fine_tune(base, [example("wa")], [], tmp_path, TrainingSettings(steps=1, threads=1))

    saved = json.loads((tmp_path / "model" / "generation_config.json").read_text())
    token = load_recogniser(str(tmp_path / "model")).language_id("mdw")
    assert saved["lang_to_id"] == {"<|lang:mdw|>": token}


@pytest.mark.parametrize("make", [tiny_whisper, tiny_ctc])
def test_a_model_without_its_tokenizer_is_told_what_to_save(make, tmp_path):
    make(tmp_path)
    for file in [*tmp_path.glob("*token*"), *tmp_path.glob("vocab.json")]:
        file.unlink()

    with pytest.raises(Refusal, match=r"tokenizer.*Save the model's processor"):
        load_recogniser(str(tmp_path))
