import json
import string
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers as hf

import tiercel
from corpus.pipeline.alignment.scores import fit
from corpus.pipeline.annotations.read import read_annotations
from corpus.pipeline.audio.probe import probe
from corpus.pipeline.audio.source import open_audio
from corpus.pipeline.errors import Refusal
from experiments.networks import checkpoints
from experiments.networks.listening import Listener
from experiments.networks.loading import load_ctc
from experiments.networks.spelling import Speller
from tests.builders.sound import speech

ENGLISH = ["<pad>", "<unk>", "|", "'", *string.ascii_uppercase]
SMALL = {"hidden_size": 128, "num_hidden_layers": 1, "num_attention_heads": 2}
SMALL |= {"intermediate_size": 128}
WAVEFORM = SMALL | {"conv_dim": (64,) * 7}


def spelt(text, tokens=ENGLISH):
    speller = Speller({token: n for n, token in enumerate(tokens)}, len(tokens), 0)
    found = speller.spell(text)
    words = [found.tokens[found.word_of == place] for place in range(len(found.words))]
    return ["".join(speller.columns[token] for token in word) for word in words]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Ngá ωlaá, l' onyέri!", ["nga", "olaa", "l", "onyeri"]),
        ("ŋɔ̃ʔə ɸaː³³", ["ngoe", "fa"]),
        ("мама 中文", ["mama", "zhongwen"]),
        ("wa (.) ((points at it)) xxx lá", ["wa", "", "", "", "", "", "la"]),
        ("[01.17] …", ["", ""]),
    ],
)
def test_text_is_romanised_word_by_word_without_the_transcribers_marks(text, words):
    assert spelt(text) == words


def test_a_models_own_letters_and_pieces_are_kept():
    assert spelt("Ɛ́ŋá thé", [*ENGLISH, "ɛ", "á", "▁th"]) == ["ɛngá", "the"]


def test_in_a_vocabulary_of_thousands_every_script_shares_the_columns_of_its_sounds():
    tokens = [*ENGLISH, "к", "क", *map(chr, range(0x4E00, 0x5200))]
    speller = Speller({token: n for n, token in enumerate(tokens)}, len(tokens), 0)

    assert len(speller.columns) < 40
    assert {speller.columns[one] for one in speller.column_of_output[[14, 30, 31]]} == {"k"}


def test_a_fonts_private_letters_count_as_unspelt():
    assert Speller({"a": 1}, 2, 0).spell("a\ue000\ue001\ue002").unspelt == 0.75


def saved(folder, model, extractor):
    model.save_pretrained(folder)
    extractor.save_pretrained(folder)
    (folder / "vocab.json").write_text(json.dumps({token: n for n, token in enumerate(ENGLISH)}))
    hf.Wav2Vec2CTCTokenizer(folder / "vocab.json").save_pretrained(folder)
    return checkpoints.find(str(folder))


@pytest.mark.parametrize(
    ("kind", "options", "extractor", "frame_ms"),
    [
        ("wav2vec2", WAVEFORM, "Wav2Vec2", 20),
        ("hubert", WAVEFORM | {"feat_extract_norm": "layer", "conv_bias": True}, "Wav2Vec2", 20),
        ("wavlm", WAVEFORM, "Wav2Vec2", 20),
        ("wav2vec2-bert", SMALL | {"add_adapter": True}, "SeamlessM4T", 40),
        ("omniasr_ctc", {"audio_config": WAVEFORM}, "OmniASR", 20),
    ],
)
def test_each_family_hears_the_same_when_quickened(tmp_path, kind, options, extractor, frame_ms):
    torch.manual_seed(0)
    model = hf.AutoModelForCTC.from_config(hf.AutoConfig.for_model(kind, vocab_size=30, **options))
    checkpoint = saved(tmp_path, model, getattr(hf, f"{extractor}FeatureExtractor")())
    quick, samples = Listener(checkpoint), speech(3, rate=16_000).astype(np.float32)

    exact, found = Listener(checkpoint, is_exact=True).log_probs(samples), quick.log_probs(samples)
    assert (quick.frame_ms, found.shape) == (frame_ms, (3000 // frame_ms, 27))
    assert 0 < np.abs(found - exact).mean() < 0.1 * exact.std(axis=0).mean()
    assert quick.log_probs(samples[:640]).shape == (40 // frame_ms, 27)


@pytest.mark.parametrize(("stride", "frame_ms"), [(64, 10), (256, 20)])
def test_a_model_with_an_unusual_frame_rate_keeps_time(tmp_path, stride, frame_ms):
    front = {"conv_dim": (8, 8), "conv_stride": (8, stride // 8), "conv_kernel": (8, 32)}
    config = hf.Wav2Vec2Config(**SMALL, **front, vocab_size=30, num_conv_pos_embeddings=16)
    listener = Listener(saved(tmp_path, hf.Wav2Vec2ForCTC(config), hf.Wav2Vec2FeatureExtractor()))
    samples = np.zeros(48_000, np.float32)
    samples[32_000:32_800] = np.random.default_rng(0).normal(size=800)

    rows = listener.log_probs(samples)
    strangest = np.abs(rows - np.median(rows, axis=0)).sum(axis=1).argmax()
    assert (listener.frame_ms, len(rows)) == (frame_ms, 3000 // frame_ms)
    assert strangest * frame_ms == pytest.approx(2025, abs=100)


def test_a_model_that_writes_no_letters_is_refused(tmp_path):
    model = hf.Wav2Vec2Model(hf.Wav2Vec2Config(**WAVEFORM))
    checkpoint = saved(tmp_path, model, hf.Wav2Vec2FeatureExtractor())

    for attempt in (checkpoints.require_ctc, load_ctc):
        with pytest.raises(Refusal, match="not a CTC speech recogniser"):
            attempt(checkpoint)


def test_damaged_weights_are_refused_and_have_another_identity(tmp_path):
    model = hf.Wav2Vec2ForCTC(hf.Wav2Vec2Config(**WAVEFORM))
    checkpoint = saved(tmp_path, model, hf.Wav2Vec2FeatureExtractor())
    before = checkpoint.identity
    (tmp_path / "model.safetensors").write_bytes(b"cut short")

    assert checkpoint.identity != before
    with pytest.raises(Refusal, match="cannot be loaded"):
        load_ctc(checkpoint)


def test_an_empty_folder_or_a_model_out_of_reach_is_refused(tmp_path, monkeypatch):
    with pytest.raises(Refusal, match="needs a config"):
        checkpoints.find(str(tmp_path))

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(checkpoints.MissingCheckpoint, match="HF_HUB_OFFLINE is set"):
        checkpoints.find("nobody/nothing")


def test_an_english_model_tells_which_kiche_line_was_said(tmp_path):
    listener = Listener(checkpoints.find("facebook/wav2vec2-base-960h"))
    path = Path(tiercel.__file__).parent / "sample/kiche/quc01.wav"
    tier = read_annotations(path.with_suffix(".eaf")).tiers[0]
    lines = tier.annotations
    texts = [listener.speller.spell(line.text).tokens for line in lines]

    source = partial(open_audio, path, probe(path), tmp_path / "sound")
    rows = listener.emissions(source, tmp_path / "sound", lines[0].span, None).log_probs
    right, *wrong = (fit(rows, text, texts) for text in texts)
    assert right > 2.4 > max(wrong)
