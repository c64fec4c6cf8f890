"""Decoding and its safeguards, and our shortcuts beside the stock forward pass."""

import json
import math
import shutil
from collections import Counter

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.errors import Refusal
from corpus.pipeline.training.settings import DecodingSettings
from experiments.networks.checkpoints import find
from experiments.networks.identifying import Identifier
from experiments.networks.loading import load_ctc
from experiments.networks.recognisers.ctc.alphabet import Alphabet, tokenizer_for
from experiments.networks.recognisers.ctc.layers import layers_of
from experiments.networks.recognisers.ctc.recogniser import best_path, load_parts
from experiments.networks.recognisers.recogniser import load_recogniser, pieces, transcribe
from experiments.networks.recognisers.transcripts import Doubt, Reading, Transcript
from experiments.networks.recognisers.whisper import decoding, hearing
from experiments.networks.recognisers.whisper.languages import old_token
from experiments.networks.recognisers.whisper.recogniser import WhisperRecogniser, load_whisper
from experiments.networks.training.examples import Example
from tests.builders.recognisers import beeps, example, tiny_ctc, tiny_omnilingual, tiny_whisper
from tests.builders.sound import speech

SETTINGS = DecodingSettings()
CAPITALS = Alphabet(("", "", " ", "A", "B"), blank=0)


@pytest.mark.parametrize(
    ("language", "token"),
    [("fra", "<|fr|>"), ("swh", "<|sw|>"), ("jav", "<|jw|>"), ("haw", "<|haw|>"), ("mdw", None)],
)
def test_a_language_that_whisper_knows_is_found_by_its_iso_code(language, token):
    assert old_token(language) == token


def test_a_whole_window_is_heard_as_stock_whisper_hears_it_and_a_short_one_nearly(tmp_path):
    model, processor = load_whisper(find(tiny_whisper(tmp_path, window_seconds=10)))
    encoder, extractor = model.model.encoder, processor.feature_extractor
    sound, other = beeps("ngá")[0], beeps("a longer clip")[0]
    features = extractor(sound, sampling_rate=16_000, return_tensors="pt").input_features
    stock = encoder(features).last_hidden_state[0]

    def heard(is_short, *clips):
        spectra = [hearing.spectrum(extractor, clip) for clip in clips]
        return hearing.heard(encoder, [hearing.embedded(encoder, s, is_short) for s in spectra])

    short = heard(True, sound)
    torch.testing.assert_close(heard(False, sound).frames[0], stock)
    assert short.frames.shape[1] == 78
    assert short.bias.exp().sum() == pytest.approx(500)
    torch.testing.assert_close(short.frames[0, :70], stock[:70], atol=0.02, rtol=0)
    torch.testing.assert_close(heard(True, sound, other).frames[0, :78], short.frames[0])


@pytest.mark.parametrize("frozen", [0, 1])
@pytest.mark.parametrize(
    "make",
    [
        tiny_ctc,
        lambda folder: tiny_ctc(folder, do_stable_layer_norm=True, feat_extract_norm="layer"),
        lambda folder: tiny_ctc(folder, "Hubert"),
        tiny_omnilingual,
    ],
)
def test_a_padded_batch_scores_as_the_stock_model_does_each_clip_alone(make, frozen, tmp_path):
    parts = load_parts(find(make(tmp_path)))
    layers, clips = layers_of(parts.model, parts.extractor), [beeps("wa")[0], beeps("ngá mo")[0]]
    layers.prepare(frozen, kept=None)

    scores, lengths = layers([layers.features(clip) for clip in clips])

    alone = parts.model(**parts.extractor(clips[0], sampling_rate=16_000, return_tensors="pt"))
    assert lengths == [layers.frame_count(len(clip)) for clip in clips]
    torch.testing.assert_close(scores[0, : lengths[0]], alone.logits[0])


def test_a_ctc_path_is_collapsed_and_each_letter_has_its_best_frames_probability():
    frames = [(3, 0.6), (3, 0.9), (0, 0.99), (3, 0.5), (2, 0.7), (1, 0.9), (4, 0.8)]
    scores = torch.tensor([[p if n == row else (1 - p) / 4 for n in range(5)] for row, p in frames])

    reading = best_path(scores.log(), CAPITALS, SETTINGS)

    assert reading == Reading("AA B", pytest.approx((0.9, 0.5, 0.7, 0.8)), None)


@given(st.text("aAbBßİ|▁<ɛ\u0301' ", min_size=1).filter(str.strip))
def test_the_saved_tokenizer_writes_any_text_back_as_it_was(text):
    alphabet = CAPITALS.extended(Counter(text))

    written = tokenizer_for(alphabet).decode(alphabet.rows(text), group_tokens=False)

    assert written == " ".join(text.split())


class Scripted:
    """Stands in for the decoder, with a text and a probability for each clip and temperature."""

    end, tokens = 0, range(0x2000)

    def __init__(self, monkeypatch, *scripts):
        self.scripts, self.asked = scripts, []
        monkeypatch.setattr(decoding, "spell", self.spell)

    def spell(self, speller, question, temperature):
        clips = question.prompts.tolist()
        self.asked.append((round(temperature, 1), clips))
        tries = [self.scripts[clip][round(temperature * 5)] for clip in clips]
        return [([*map(ord, text)], [math.log(p)] * len(text)) for text, p in tries]

    def read(self, silence):
        clips = torch.arange(len(self.scripts))
        question = decoding.Question(hearing.Heard(clips, None), clips, clips)
        readings = decoding.read(
            self, question, silence, lambda tokens: "".join(map(chr, tokens)), SETTINGS
        )
        return [(reading.text, reading.doubt) for reading in readings]


def test_only_doubtful_clips_are_tried_again_hotter(monkeypatch):
    loop, endless, unlikely = ("ba" * 40 + "\0", 0.99), ("baba", 0.99), ("mo\0", 0.3)
    decoder = Scripted(
        monkeypatch, [("wa\0", 0.9)], [loop, endless, ("ba\0", 0.4)], [unlikely, ("ngá\0", 0.5)]
    )

    assert decoder.read(silence=[0, 0, 0]) == [("wa", None), ("ba", None), ("ngá", None)]
    assert decoder.asked == [(0, [0, 1, 2]), (0.2, [1, 2]), (0.4, [1])]


def test_when_every_try_fails_the_likeliest_without_a_loop_is_kept_and_doubted(monkeypatch):
    tries = [("ba" * 40 + "\0", 0.99), ("wa\0", 0.3), *[("xq\0", 0.1)] * 4]
    decoder = Scripted(monkeypatch, tries)

    assert decoder.read(silence=[0]) == [("wa", Doubt.UNLIKELY)]
    assert decoder.asked[-1][0] == 1


def test_no_speech_is_believed_only_when_the_text_is_unlikely_too(monkeypatch):
    decoder = Scripted(monkeypatch, [("wa\0", 0.3)], [("wa\0", 0.9)])

    assert decoder.read(silence=[0.7, 0.7]) == [("", Doubt.NO_SPEECH), ("wa", None)]


@pytest.mark.parametrize("kind", ["whisper", "ctc"])
def test_clips_of_any_length_come_back_in_order_whatever_their_company(kind, request):
    recogniser = load_recogniser(request.getfixturevalue(kind))
    recogniser.max_seconds = 2
    clips = [example("wa"), example(""), example("ngá mwásí láakyá letááma"), example("a")]
    twice = DecodingSettings(temperature_step=1)

    together = list(transcribe(recogniser, iter(clips), twice, threads=2))

    (alone,) = transcribe(recogniser, clips[:1], twice, threads=1)
    assert [one.id for one in together] == [one.id for one in clips]
    assert together[1] == Transcript("mdw ", "", 0, Doubt.NO_SPEECH)
    assert (alone.text, alone.doubt) == (together[0].text, together[0].doubt)
    assert alone.confidence == pytest.approx(together[0].confidence, rel=1e-4)


def test_silence_gets_no_words_though_faint_speech_does(whisper):
    hiss = np.random.default_rng(0).normal(0, 0.002, 32_000).astype(np.float32)
    sounds = {"zeros": 0 * hiss, "hiss": hiss, "faint": speech(2, rate=16_000).astype("f") / 100}
    clips = [
        Example(name, "mdw", "", 2, lambda samples=samples: (samples, 16_000))
        for name, samples in sounds.items()
    ]

    heard = transcribe(load_recogniser(whisper), clips, DecodingSettings(temperature_step=0))

    assert [one.id for one in heard if one.doubt == Doubt.NO_SPEECH] == ["zeros", "hiss"]


def test_a_long_clip_is_cut_in_its_pauses_and_loses_nothing():
    samples = np.ones(7000, np.float32)
    samples[2000:2020] = samples[4500:4520] = 0

    assert [len(piece) for piece in pieces(samples, 100, 30)] == [2009, 2500, 2491]


def test_a_text_never_begins_with_a_token_that_the_checkpoint_bars_there(whisper):
    model, processor = load_whisper(find(whisper))
    letter = processor.tokenizer.get_vocab()["q"]
    others = range(model.config.eos_token_id)
    model.generation_config.begin_suppress_tokens = [one for one in others if one != letter]

    recogniser = WhisperRecogniser(model, processor)
    [heard] = transcribe(recogniser, [example("wa")], DecodingSettings(temperature_step=0))

    assert heard.text[0] == "q"


@pytest.mark.parametrize(
    ("kind", "depth", "load"),
    [
        ("whisper", "encoder_layers", load_whisper),
        ("whisper", "encoder_layers", Identifier),
        ("ctc", "num_hidden_layers", load_parts),
        ("ctc", "num_hidden_layers", load_ctc),
    ],
)
def test_a_layer_without_weights_is_refused_and_not_left_random(
    kind, depth, load, request, tmp_path
):
    folder = shutil.copytree(request.getfixturevalue(kind), tmp_path / "deeper")
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {depth: config[depth] + 1}))

    with pytest.raises(Refusal, match="do not fit its configuration"):
        load(find(str(folder)))
