"""Whole runs of tiny random models, whose folders stock transformers then loads."""

import json

import pytest
import torch
import transformers
from msgspec.structs import replace
from safetensors.torch import load_file

from corpus.pipeline.errors import Refusal
from corpus.pipeline.training.settings import DecodingSettings, TrainingSettings
from experiments.networks.checkpoints import find
from experiments.networks.loading import load_ctc
from experiments.networks.recognisers.fine_tuning import whisper_length
from experiments.networks.recognisers.recogniser import load_recogniser, transcribe
from experiments.networks.training.examples import Example
from experiments.networks.training.task import Length
from tests.builders.fine_tuning import fine_tune
from tests.builders.recognisers import (
    beeps,
    example,
    tiny_ctc,
    tiny_omnilingual,
    tiny_whisper,
)

TEXTS = ["ngá wa", "ωbáa", "Wa |a:", "l' ɛ́ ba"]
CLIPS = [example(text) for text in TEXTS]
BRIEF = TrainingSettings(steps=4, batch_size=2, dev_checks=2, learning_rate=1e-3, threads=1)
THOROUGH = replace(
    BRIEF, steps=80, batch_size=4, dev_checks=1, learning_rate=5e-3, head_learning_rate=2e-2
)
NO_NOISE = dict.fromkeys(["layerdrop", "hidden_dropout", "activation_dropout"], 0.0)


def written(model, clips):
    recogniser = load_recogniser(str(model))
    return [one.text for one in transcribe(recogniser, clips, DecodingSettings(), threads=1)]


def stock(model, texts, **options):
    pipeline = transformers.pipeline("automatic-speech-recognition", str(model))
    return [pipeline(beeps(text)[0], **options)["text"].strip() for text in texts]


def weights(folder):
    return load_file(folder / "model" / "model.safetensors")


def test_whisper_learns_a_new_language_and_stock_transformers_agrees(whisper, tmp_path):
    progress = fine_tune(
        whisper, CLIPS, CLIPS, tmp_path, replace(THOROUGH, steps=110, short_windows=False)
    )

    assert progress.curve[-1].loss < progress.curve[0].loss / 10
    assert progress.best_error == 0
    assert written(tmp_path / "model", CLIPS) == TEXTS
    assert stock(tmp_path / "model", TEXTS) == TEXTS


def test_a_ctc_model_in_capitals_learns_to_write_as_the_transcripts_do(tmp_path):
    quick = {"feat_extract_norm": "layer", "do_stable_layer_norm": True, "mask_time_prob": 0.0}
    ctc = tiny_ctc(tmp_path / "base", attention_dropout=0.0, final_dropout=0.0, **NO_NOISE | quick)

    progress = fine_tune(ctc, CLIPS, CLIPS, tmp_path, THOROUGH)

    assert progress.curve[-1].loss < progress.curve[0].loss / 10
    assert written(tmp_path / "model", CLIPS) == TEXTS
    assert stock(tmp_path / "model", TEXTS) == TEXTS
    assert "ω" in load_ctc(find(str(tmp_path / "model")))[2].get_vocab()


def test_an_omnilingual_model_learns_and_its_own_processor_decodes_it(tmp_path):
    base = tiny_omnilingual(tmp_path / "base", **NO_NOISE)

    fine_tune(base, CLIPS[:2], [], tmp_path, replace(THOROUGH, steps=100))

    model = transformers.AutoModelForCTC.from_pretrained(tmp_path / "model")
    processor = transformers.AutoProcessor.from_pretrained(tmp_path / "model")
    rows = model.generate(**processor([beeps(text)[0] for text in TEXTS[:2]], sampling_rate=16_000))
    assert processor.decode(rows, skip_special_tokens=True) == TEXTS[:2]
    assert written(tmp_path / "model", CLIPS[:2]) == TEXTS[:2]


@pytest.mark.parametrize("kind", ["whisper", "ctc"])
@pytest.mark.parametrize("frozen", [0, 1])
def test_a_run_in_slices_with_no_cache_matches_an_unbroken_one(kind, frozen, request, tmp_path):
    model, settings = request.getfixturevalue(kind), replace(BRIEF, frozen_layers=frozen)
    whole = fine_tune(model, CLIPS, CLIPS[:1], tmp_path / "whole", settings)

    uncached = replace(settings, cache_gigabytes=0)
    first = fine_tune(model, CLIPS, CLIPS[:1], tmp_path / "sliced", uncached, seconds=0)
    last = fine_tune(model, CLIPS, CLIPS[:1], tmp_path / "sliced", uncached)

    assert (first.step, first.is_finished, last.is_finished) == (1, False, True)
    assert last.curve == whole.curve
    torch.testing.assert_close(
        weights(tmp_path / "sliced"), weights(tmp_path / "whole"), rtol=0, atol=0
    )


def test_a_new_language_starts_from_english_and_a_known_one_keeps_its_token(whisper, tmp_path):
    clips = [example("wa", "mdw"), example("le", "fra"), example("ka", "haw"), example("a", "x-en")]

    fine_tune(whisper, clips, [], tmp_path, replace(BRIEF, steps=1, learning_rate=1e-12))

    ids = json.loads((tmp_path / "model" / "generation_config.json").read_text())["lang_to_id"]
    table = weights(tmp_path)["model.decoder.embed_tokens.weight"]
    assert set(ids) == {"<|en|>", "<|fr|>", "<|haw|>", "<|lang:mdw|>", "<|lang:x-en|>"}
    torch.testing.assert_close(table[ids["<|lang:mdw|>"]], table[ids["<|en|>"]])


def test_the_language_token_decides_how_the_same_sound_is_written(whisper, tmp_path):
    sound = example("aba")
    clips = [
        Example(code, code, text, sound.seconds, sound.sound)
        for code, text in [("mdw", "ába"), ("abz", "apa")]
    ]

    fine_tune(whisper, clips, [], tmp_path, replace(THOROUGH, short_windows=False))

    assert written(tmp_path / "model", clips) == ["ába", "apa"]
    assert stock(tmp_path / "model", ["aba"], generate_kwargs={"language": "<|lang:abz|>"}) == [
        "apa"
    ]


def test_a_whisper_for_english_alone_trains_without_a_language_token(tmp_path):
    base = tiny_whisper(tmp_path / "base", window_seconds=2, is_multilingual=False)

    fine_tune(base, CLIPS[:1], [], tmp_path, replace(THOROUGH, steps=60))

    assert (
        written(tmp_path / "model", CLIPS[:1]) == stock(tmp_path / "model", TEXTS[:1]) == TEXTS[:1]
    )


def test_a_ctc_model_keeps_the_rows_that_it_had(ctc, tmp_path):
    still = replace(BRIEF, steps=1, learning_rate=1e-12, head_learning_rate=1e-12)

    fine_tune(ctc, [example("tá Ta ta")], [], tmp_path, still)

    rows = json.loads((tmp_path / "model" / "vocab.json").read_text(encoding="utf-8"))
    assert [rows[letter] for letter in "|EtaTá"] == [4, 5, 6, 7, 32, 33]
    before = load_file(f"{ctc}/model.safetensors")["lm_head.weight"]
    torch.testing.assert_close(weights(tmp_path)["lm_head.weight"][:32], before)


@pytest.mark.parametrize("family", ["Wav2Vec2", "Hubert", "WavLM"])
def test_an_encoder_with_no_head_writes_nothing_until_it_is_given_one(family, tmp_path):
    base = tiny_ctc(tmp_path / "base", family, has_head=False)

    fine_tune(base, [example("a"), example("bá")], [], tmp_path, BRIEF)

    assert written(base, CLIPS[:1]) == [""]
    tokenizer = load_ctc(find(str(tmp_path / "model")))[2]
    assert set(tokenizer.get_vocab()) == {"<pad>", "<unk>", "|", "a", "b", "á"}


def test_frozen_layers_stay_as_they_were_and_dropped_ones_are_gone(tmp_path):
    base = tiny_ctc(tmp_path / "base", num_hidden_layers=3, layerdrop=0.0)

    fine_tune(base, CLIPS, [], tmp_path, replace(BRIEF, frozen_layers=1, kept_layers=2))

    before, after = load_file(f"{base}/model.safetensors"), weights(tmp_path)
    names = [f"wav2vec2.encoder.layers.{number}.attention.v_proj.weight" for number in range(3)]
    assert [before[name].equal(after[name]) for name in names if name in after] == [True, False]
    assert load_ctc(find(str(tmp_path / "model")))[0].config.num_hidden_layers == 2


@pytest.mark.parametrize(
    ("kind", "text", "seconds", "reason"),
    [
        ("whisper", "wa", 2.5, "It is longer than 2 seconds"),
        ("whisper", "a" * 50, 1, "Its text has more tokens than the model can write"),
        ("whisper", "wa <|en|>", 1, "Its text holds one of the model's own tokens"),
        ("ctc", "aabb", 0.11, "Its text has more letters than its sound has frames"),
        ("ctc", " ", 1, "It has no text"),
        ("ctc", "a", 0.01, "It is too short to hear"),
    ],
)
def test_a_clip_that_cannot_be_learned_is_counted(kind, text, seconds, reason, request, tmp_path):
    odd = Example("odd", "mdw", text, seconds, CLIPS[0].sound)

    progress = fine_tune(
        request.getfixturevalue(kind), [odd, CLIPS[0]], [], tmp_path, BRIEF, seconds=0
    )

    assert (progress.clips, progress.left_out) == (1, {reason: 1})


@pytest.mark.parametrize(
    ("kind", "clips", "changes", "message"),
    [
        ("ctc", [], {}, "no clip to train on"),
        ("whisper", [example(" ")], {}, "no clip to train on. It has no text: 1"),
        ("ctc", CLIPS, {"frozen_layers": 3}, "has 2 layers"),
        ("whisper", CLIPS, {"kept_layers": 1}, "is for CTC models"),
    ],
)
def test_a_run_that_cannot_work_is_refused(kind, clips, changes, message, request, tmp_path):
    with pytest.raises(Refusal, match=message):
        fine_tune(request.getfixturevalue(kind), clips, [], tmp_path, replace(BRIEF, **changes))


def test_a_model_of_text_is_refused(tmp_path):
    transformers.BertConfig().save_pretrained(tmp_path)
    (tmp_path / "model.safetensors").touch()

    with pytest.raises(Refusal, match="a bert model, not Whisper or a CTC model"):
        fine_tune(str(tmp_path), CLIPS, [], tmp_path / "run", BRIEF)


def test_the_papers_150_000_steps_are_for_a_corpus_of_its_size():
    assert whisper_length(3_640_000, 675) == Length(pytest.approx(150_000 / 28_438), 128)
    assert whisper_length(2000, 3) == whisper_length(3_640_000, 1) == Length(25, 32)
