"""Dry speech, sounds and music: from Debian's packages, and from espeak-ng."""

import io
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
import soundfile
import soxr
from numpy.random import Generator

from corpus.pipeline.quality.features import RATE
from training.quality.signals import Wave, log_uniform, unit

# Files under usr/share, and how often each voice is drawn. The voices left out have audible rooms.
_VOICES = {
    "asterisk/sounds/en_US_f_Allison/*.g722": 3,
    "asterisk/sounds/es_MX_f_Allison/*.g722": 2,
    "asterisk/sounds/fr_CA_f_June/*.g722": 4,
    "asterisk/sounds/it_IT_m_Carlo/*.g722": 6,
    "asterisk/sounds/ru_RU_f_IvrvoiceRU/*.g722": 4,
    "festival/voices/russian/*/wav/*.wav": 8,
    **{
        f"tuxpaint/stamps/**/*_desc_{code}.ogg": 2.5
        for code in ("be", "ca", "da", "el", "es", "ro")
    },
    **{f"klettres/{code}/*/*.ogg": 0.5 for code in ("da", "de", "fr", "nds", "pt_BR", "tn", "uk")},
}
_ESPEAK_WEIGHT = 3
_ESPEAK_LANGUAGES = ("en", "es", "sw", "fi", "hi", "tr", "vi", "de", "id", "ru")
_ESPEAK_VOICES = ("m1", "m3", "m4", "m6", "m7", "f1", "f3")
_MOST_FILES = 300  # of each voice

_STEP = RATE // 100  # samples over which a level is measured


@dataclass(frozen=True)
class Material:
    voices: list[list[Wave]]  # the utterances of each
    shares: Wave
    effects: list[Wave]
    music: list[Wave]


def load_material(random: Generator, root: Path) -> Material:
    """`root` is where the packages were installed or unpacked."""
    share = root / "usr" / "share"
    voices = [_utterances(map(_read, _files(share, pattern)[:_MOST_FILES])) for pattern in _VOICES]
    voices.append(_utterances(_espeak(random) for _ in range(150)))
    weights = np.array([*_VOICES.values(), _ESPEAK_WEIGHT])

    stamps = [path for path in _files(share, "tuxpaint/stamps/**/*.ogg") if _is_effect(path)]
    effects = map(_read, stamps + _files(share, "games/minetest/games/minetest_game/**/*.ogg"))
    music = [_read(path) for path in _files(share, "asterisk/moh/*.g722")]
    long_effects = [each for each in effects if len(each) > RATE * 0.8 and each.any()]
    return Material(voices, weights / weights.sum(), long_effects, music)


def talk(random: Generator, material: Material, length: int) -> Wave:
    """One voice, with pauses. It may start in mid-word, but ends where an utterance does."""
    voice = material.voices[random.choice(len(material.voices), p=material.shares)]
    speed = log_uniform(random, 0.8, 1.2)
    longest_pause = log_uniform(random, 0.03, 0.9)

    needed = int(length * speed) + _STEP
    parts: list[Wave] = []
    while sum(map(len, parts)) < needed:
        parts.append(np.zeros(int(random.uniform(0, longest_pause) * RATE), np.float32))
        parts.append(voice[random.integers(len(voice))] * random.lognormal(0, 0.25))
    return unit(varied(np.concatenate(parts)[-needed:], speed)[-length:])


def varied(wave: Wave, speed: float) -> Wave:
    """Played faster or slower, which makes another speaker of it."""
    played: Wave = soxr.resample(wave, RATE * speed, RATE, quality="MQ")
    return played


def _files(share: Path, pattern: str) -> list[Path]:
    paths = sorted(share.glob(pattern))
    if not paths:
        raise SystemExit(
            f"Nothing matches {share / pattern}. See docs/architecture.md for the packages."
        )
    return paths


def _is_effect(stamp: Path) -> bool:
    return "_desc" not in stamp.stem and "symbols" not in stamp.parts  # the others are spoken


def _read(path: Path) -> Wave:
    if path.suffix != ".g722":
        return _decoded(io.BytesIO(path.read_bytes()))

    with av.open(str(path), "r", format="g722") as file:
        frames = [frame.to_ndarray()[0] for frame in file.decode(audio=0)]
    return np.concatenate([np.zeros(1), *frames]).astype(np.float32) / 2**15


def _decoded(file: io.BytesIO) -> Wave:
    samples, rate = soundfile.read(file, dtype="float32", always_2d=True)
    wave: Wave = soxr.resample(samples[:, 0], rate, RATE)
    return wave


def _espeak(random: Generator) -> Wave:
    voice = f"{random.choice(_ESPEAK_LANGUAGES)}+{random.choice(_ESPEAK_VOICES)}"
    text = " ".join(map(str, random.integers(0, 300, random.integers(1, 5))))
    pace = str(random.integers(120, 200))
    command = ["espeak-ng", "--stdout", "-v", voice, "-s", pace, text]
    return _decoded(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout))


def is_dry(wave: Wave) -> bool:
    """Whether a loud sound ever falls by 16 dB in 50 ms, which an audible room prevents."""
    if len(wave) < 30 * _STEP:
        return False

    levels = _levels(wave)
    return bool((levels[:-5] - levels[5:])[levels[:-5] > -15].max(initial=0) >= 16)


def _utterances(recordings: Iterable[Wave]) -> list[Wave]:
    """The dry ones, without the silence around them."""
    kept = []
    for wave in filter(is_dry, recordings):
        heard = np.flatnonzero(_levels(wave) > -35)
        first, last = max(heard[0] - 2, 0), min(heard[-1] + 5, len(wave) // _STEP)
        kept.append(unit(wave[first * _STEP : last * _STEP]))
    return kept


def _levels(wave: Wave) -> Wave:
    """Of each step, in dB from the loudest."""
    steps = wave[: len(wave) // _STEP * _STEP].reshape(-1, _STEP)
    levels: Wave = 10 * np.log10(steps.var(axis=1) + 1e-12)
    levels -= levels.max()
    return levels
