import os
from pathlib import Path

import numpy as np
import pytest
import soxr

from corpus.pipeline.diarization import embedding
from corpus.pipeline.diarization.diarize import diarize
from corpus.pipeline.diarization.settings import DiarizationSettings
from corpus.pipeline.diarization.timbre import timbres
from corpus.pipeline.networks.store import SEGMENTATION, fetch
from corpus.pipeline.spans import Span
from tests.builders.sound import RATE, noise, opened, speech, tone, write_sound

PAUSE = np.zeros(2 * RATE)
TALK = np.concatenate([PAUSE, speech(3), *[PAUSE] * 5, speech(3, seed=1), PAUSE, speech(2)])
EDGES = [2000, 5000, 15_000, 18_000, 20_000, 22_000]


def organ(seed):
    """Chords, which the segmentation model takes for a voice now and then."""
    random = np.random.default_rng(seed)
    chords = []
    for seconds in random.choice([0.25, 0.5, 0.75], 40):
        notes = 220 * 2 ** (random.choice([-12, -5, 0, 2, 4, 5, 7, 9, 11, 12], 3) / 12)
        chord = sum(tone(seconds, hertz * n, 0.05 / n) for hertz in notes for n in range(1, 12))
        time = np.arange(len(chord)) / RATE
        chords.append(chord * np.minimum(30 * np.minimum(time, seconds - time), 1))
    return np.concatenate(chords)


@pytest.fixture
def diarized(tmp_path):
    model = fetch(SEGMENTATION, Path(os.environ["TIERCEL_MODELS"]))

    def run(samples, rate=RATE, voices=None, threads=1, **settings):
        with opened(write_sound(tmp_path / "a.wav", samples, rate, "PCM_24")) as source:
            return diarize(source, model, voices, DiarizationSettings(**settings), threads=threads)

    return run


@pytest.fixture
def spectral_network(monkeypatch):
    """In place of WeSpeaker's network: how much each band varies."""
    monkeypatch.setattr(embedding, "batched", lambda *_: lambda features: features.std(axis=1))
    return Path("spectral.onnx")


def edges(diarization):
    return [time for turn in diarization.turns for time in turn.span]


def test_without_embeddings_a_voice_that_returns_after_a_long_pause_is_doubtful(diarized):
    found = diarized(TALK)

    assert edges(found) == pytest.approx(EDGES, abs=200)
    assert [turn.speaker for turn in found.turns] == [0, 0, 0]
    assert [turn.doubtful for turn in found.turns[:2]] == [False, True]
    assert not found.linked


def test_embeddings_link_turns_across_a_long_pause(diarized, spectral_network):
    found = diarized(TALK, voices=spectral_network)

    assert edges(found) == pytest.approx(EDGES, abs=200)
    assert [turn.speaker for turn in found.turns] == [0, 0, 0]
    assert found.linked


def test_threads_change_nothing(diarized, spectral_network):
    twice = np.tile(TALK, 2)
    found = diarized(twice, voices=spectral_network, threads=3)
    assert found == diarized(twice, voices=spectral_network)


def test_a_faint_stereo_recording_with_an_offset_gives_the_same_turns(diarized):
    faint = soxr.resample(TALK, RATE, 44_100) / 300 + 0.01
    found = diarized(np.stack([faint, faint], axis=1), 44_100)
    assert edges(found) == pytest.approx(EDGES, abs=200)


@pytest.mark.parametrize(
    "samples",
    [np.zeros(12 * RATE), noise(12), tone(12, 50), speech(1)[: RATE // 10]],
    ids=["silence", "noise", "hum", "0.1 s"],
)
def test_what_is_not_speech_gives_no_turns(diarized, spectral_network, samples):
    assert diarized(samples, voices=spectral_network).turns == ()


def test_music_gives_no_turns_unless_it_is_let_in(diarized):
    music = organ(seed=6)
    assert diarized(music).turns == ()
    assert diarized(music, voice_probability=0).turns != ()


def test_timbre_tells_a_muffled_voice_from_a_clear_one_whatever_the_level(tmp_path):
    muffled = np.convolve(speech(3), np.ones(12) / 12, "same")
    spans = [Span(start, start + 3000) for start in (0, 3000, 6000)]
    sound = np.concatenate([speech(3), speech(3) / 10, muffled])
    with opened(write_sound(tmp_path / "a.wav", sound, RATE, "PCM_24")) as source:
        clear, faint, dull = timbres(source, spans)

    assert ((clear - faint) ** 2).sum() < 0.1
    assert ((clear - dull) ** 2).sum() > DiarizationSettings().same_clip_distance


def test_vectors_come_back_in_the_order_asked_for(tmp_path, spectral_network):
    spans = [Span(15_000, 16_000), Span(2000, 2250), Span(3000, 4000), Span(20_000, 20_500)]
    with opened(write_sound(tmp_path / "a.wav", TALK)) as source:
        together = embedding.embed(source, spectral_network, "cpu", 2, spans)
        apart = [embedding.embed(source, spectral_network, "cpu", 1, [span])[0] for span in spans]

    assert together == pytest.approx(np.array(apart), abs=1e-6)
    assert np.linalg.norm(together, axis=1) == pytest.approx(1)
