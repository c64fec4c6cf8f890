"""The probe's network and encoders, on tiny random models and a language of beeps."""

import pytest
import torch
import transformers as hf
from msgspec.structs import replace

from corpus.pipeline.errors import Refusal
from corpus.pipeline.probing.settings import TRAINING
from corpus.pipeline.probing.tasks import Head
from experiments.networks.checkpoints import find
from experiments.networks.probe.encoders import Encoder
from experiments.networks.probe.network import Probe, Shape
from experiments.networks.probe.task import recipe_for
from experiments.networks.probe.testing import answers_to
from experiments.networks.training.loop import train
from tests.builders.probes import SMALL
from tests.builders.recognisers import STACK, example, tiny_ctc

WORDS = {"mdw": ["abab", "baba", "abba"], "haw": ["xyxy", "yxyx", "xyyx"]}
EXAMPLES = [example(word, code) for code, words in WORDS.items() for word in words]
JOINT = Head("joint", ("haw", "mdw"))


def trained(folder, encoder, own=SMALL, **changes):
    settings = replace(TRAINING, learning_rate=0.01, threads=1, **changes)
    return train(recipe_for(encoder, JOINT, own, folder / "states"), EXAMPLES, [], folder, settings)


def tiny_w2v_bert(folder):
    hf.Wav2Vec2BertModel(hf.Wav2Vec2BertConfig(**STACK)).save_pretrained(folder)
    hf.SeamlessM4TFeatureExtractor().save_pretrained(folder)
    return str(folder)


def test_a_probe_learns_to_name_the_language_and_spell_the_word(tmp_path):
    trained(tmp_path, Encoder(None), replace(SMALL, spec_augment=False, dropout=0), steps=80)

    answers = answers_to(EXAMPLES, Encoder(None), [JOINT], tmp_path / "model")

    assert [one["joint"] for one in answers] == [(one.text, one.language) for one in EXAMPLES]


def test_kept_states_give_the_same_losses_and_spare_the_encoder(tmp_path, ctc, monkeypatch):
    heard, states = [], Encoder.states
    monkeypatch.setattr(
        Encoder, "states", lambda self, one: heard.append(one.id) or states(self, one)
    )

    kept = trained(tmp_path / "kept", Encoder(find(ctc)), steps=3)
    assert sorted(heard) == sorted(one.id for one in EXAMPLES)

    again = trained(tmp_path / "again", Encoder(find(ctc)), steps=3, cache_gigabytes=0)
    assert len(heard) > 4 * len(EXAMPLES)
    assert kept.curve == again.curve


@pytest.mark.parametrize("family", ["Wav2Vec2", "Hubert", "WavLM", "w2v-BERT", "Whisper"])
def test_an_encoder_gives_every_layer_at_fifty_frames_a_second(family, tmp_path, whisper):
    if family == "w2v-BERT":
        folder = tiny_w2v_bert(tmp_path)
    else:
        folder = whisper if family == "Whisper" else tiny_ctc(tmp_path, family, has_head=False)

    states = Encoder(find(folder)).states(example("ten beeps."))

    assert states.shape == (3, pytest.approx(60, abs=1), 32)


def test_a_model_of_text_is_refused(tmp_path):
    hf.BertModel(hf.BertConfig(vocab_size=9, **STACK)).save_pretrained(tmp_path)

    with pytest.raises(Refusal, match="cannot be probed: it is a bert model"):
        Encoder(find(str(tmp_path))).states(EXAMPLES[0])


def test_a_clip_s_scores_do_not_depend_on_its_company():
    probe = Probe(Shape(3, 32, ("a",), (), SMALL)).eval()
    short, long = torch.randn(3, 13, 32), torch.randn(3, 60, 32)

    together, lengths = probe([short, long])

    assert lengths == [4, 27]
    assert torch.allclose(together[0, :4], probe([short])[0][0], atol=1e-5)
