"""Strings of numbers, spoken by espeak-ng and laid out as a recording."""

import io
import subprocess
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import soundfile
from numpy.typing import NDArray

from corpus.pipeline.spans import Span

Samples = NDArray[np.float64]

RATE = 22_050  # espeak-ng's own
VOICES = {"Voice A": "m3", "Voice B": "f2"}
ENGLISH = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")

_WORDS_A_MINUTE = 135
_ROOM_NOISE = 0.0005  # of full scale
_SLOT_MS = 4000  # for each line, where times are evenly spaced

_ENCODERS = {
    ".wav": "-ar 16000 -c:a pcm_s16le",
    ".flac": "-ar 16000 -sample_fmt s16",
    ".mp3": "-c:a libmp3lame -b:a 40k",
    ".ogg": "-c:a libvorbis -q:a 1",
    ".opus": "-c:a libopus -b:a 24k",
    ".m4a": "-c:a aac -b:a 40k",
    ".mp4": "-f lavfi -i color=c=teal:s=96x54:r=5:d={seconds} -pix_fmt yuv420p -c:a aac -b:a 40k",
}


@dataclass(frozen=True)
class Line:
    span: Span
    speaker: str
    text: str  # espeak-ng's IPA
    translation: str


@dataclass(frozen=True)
class Script:
    """What is said, and how it is paced."""

    lines: int = 7
    voices: int = 1
    words: tuple[int, int] = (3, 6)  # the fewest and most in a line
    lead_ms: int = 600
    interrupts: int | None = None  # the line that starts before the one before it ends
    is_evenly_spaced: bool = False
    noise: float = _ROOM_NOISE


def perform(language: str, script: Script, seed: str) -> tuple[Samples, list[Line]]:
    random = Random(seed)
    lines, clips = [], []
    start = script.lead_ms

    for turn in range(script.lines):
        speaker = list(VOICES)[turn % script.voices]
        numbers = random.sample(range(1, 10), random.randint(*script.words))
        clip, ipa = _speak(numbers, language, VOICES[speaker])

        length = _SLOT_MS if script.is_evenly_spaced else len(clip) * 1000 // RATE + 80
        english = " ".join(ENGLISH[number - 1] for number in numbers)
        lines.append(Line(Span(start, start + length), speaker, ipa, english))
        clips.append(clip)

        pause = -700 if turn + 1 == script.interrupts else random.randint(350, 900)
        start += length if script.is_evenly_spaced else length + pause

    noise = np.random.default_rng(random.getrandbits(32))
    sound = noise.normal(0, script.noise, (lines[-1].span.end + 800) * RATE // 1000)
    for line, clip in zip(lines, clips, strict=True):
        first = (line.span.start + 40) * RATE // 1000
        sound[first : first + len(clip)] += 0.6 * clip
    return sound, lines


def encode(sound: Samples, path: Path) -> None:
    """In the format that the name says, with no date or version inside, so that runs agree."""
    options = _ENCODERS[path.suffix].format(seconds=len(sound) / RATE)
    command = f"ffmpeg -v error -f f64le -ar {RATE} -ac 1 -i - {options} -threads 1 -bitexact"

    path.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run([*command.split(), path], input=sound.astype("<f8").tobytes(), check=True)


def _speak(numbers: list[int], language: str, voice: str) -> tuple[Samples, str]:
    digits = " ".join(map(str, numbers))
    command = ["espeak-ng", "-v", f"{language}+{voice}", "-s", str(_WORDS_A_MINUTE), "-z", digits]

    wav = subprocess.check_output([*command, "--stdout"])
    ipa = subprocess.check_output([*command, "-q", "--ipa"], encoding="utf-8")
    return soundfile.read(io.BytesIO(wav))[0], " ".join(ipa.split())
