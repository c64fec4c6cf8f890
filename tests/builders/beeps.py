"""A language whose letters are faint beeps over speech, and a stand-in model that hears them."""

import random

import numpy as np

from corpus.pipeline.alignment.emissions import BLANK
from experiments.networks import listening
from experiments.networks.spelling import Speller
from tests.builders.archive import RATE
from tests.builders.sound import speech, write_sound

LETTERS = "abdeiklmnostu"
LINE_MS, EVERY_MS = 1600, 2000

_FRAME = RATE // 50
_BINS = 100 + 4 * np.arange(len(LETTERS))  # of a frame's spectrum, above the speech


def lines(count, seed):
    chance = random.Random(seed)

    def word():
        return "".join(chance.choice("bdklmnst") + chance.choice("aeiou") for _ in range(3))

    return [" ".join(word() for _ in range(3)) for _ in range(count)]


def record(archive, stem, said, written=None):
    samples = np.resize(speech(4, seed=len(stem), rate=RATE), len(said) * EVERY_MS * RATE // 1000)
    wave = 2 * np.pi * np.arange(_FRAME) / _FRAME
    for number, text in enumerate(said):
        for place, letter in enumerate(text.replace(" ", "")):
            start = (number * EVERY_MS // 20 + 3 + 4 * place) * _FRAME
            samples[start : start + _FRAME] += 0.02 * np.sin(_BINS[LETTERS.index(letter)] * wave)

    write_sound(archive / f"{stem}.wav", samples, RATE)
    write(archive, stem, written or said)


def write(archive, stem, texts):
    rows = [(n * EVERY_MS, n * EVERY_MS + LINE_MS + n, text) for n, text in enumerate(texts)]
    archive.transcript(f"{stem}.eaf", {"tx@S1": rows})


class BeepListener(listening.Listener):
    def __init__(self):
        self.identity, self.rate, self.frame_ms, self.frames_heard = "beeps", RATE, 20, 0
        vocabulary = {letter: 1 + place for place, letter in enumerate(LETTERS)}
        self.speller = Speller(vocabulary, 1 + len(LETTERS), BLANK)

    def log_probs(self, samples):
        spectra = np.abs(np.fft.rfft(samples.reshape(-1, _FRAME) * np.hanning(_FRAME)))
        self.frames_heard += len(spectra)
        odds = np.insert(spectra[:, _BINS] ** 4 + 1e-4, BLANK, 0.1, axis=1)
        return np.log(odds / odds.sum(axis=1, keepdims=True)).astype(np.float32)


def stand_in(folder, monkeypatch):
    """Makes `folder` a checkpoint that loads as the listener which is returned."""
    folder.mkdir()
    (folder / "config.json").write_text('{"architectures": ["BeepsForCTC"]}')
    (folder / "model.safetensors").write_text("weights")

    listener = BeepListener()
    monkeypatch.setattr(listening, "listener", lambda *_: listener)
    return listener
