"""Hours of 48 kHz 24-bit stereo WAV with ELAN files, made from a few minutes of real speech."""

import csv
import functools
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pympi
import soundfile
import soxr

from benchmarks.inputs.keeping import kept
from corpus.pipeline.audio.samples import Samples, decibels, to_samples

RATE = 48_000
_PAUSE_MS = (200, 1000)
_GAIN_DB = (-12, -2)
_NOISE_DB = -66  # a recorder's own noise, which fills the low bits and the high frequencies
_COLUMNS = ["file", "collection", "language", "iso639_3", "genre", "access", "licence"]
_METADATA = ["Mboshi", "mdw", "Read", "Open", "research use, see Godard et al. 2017"]


@dataclass(frozen=True)
class Utterance:
    samples: Samples
    text: str


def long_archive(data: Path, work: Path, lengths: list[float]) -> Path:
    """With a recording for each of `lengths`, in minutes."""
    shape = f"{len(lengths)}-of-{lengths[0]:g}-minutes".replace(".", "_")

    def fill(folder: Path) -> None:
        (folder / "mboshi").mkdir()
        files = [f"mboshi/{shape}-{number + 1:02}.wav" for number in range(len(lengths))]
        for number, (name, minutes) in enumerate(zip(files, lengths, strict=True), 1):
            random = np.random.default_rng([round(minutes), number])
            _write_recording(folder / name, minutes, utterances(data), random)
        write_sheet(folder, files)

    return kept(work / shape, fill)


def write_sheet(archive: Path, files: list[str]) -> None:
    """Each file's folder is its collection."""
    rows = [[name, name.partition("/")[0], *_METADATA] for name in files]
    with (archive / "sessions.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([_COLUMNS, *rows])


@functools.cache
def utterances(data: Path) -> list[Utterance]:
    with (data / "truth/mboshi/segments.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["swapped"] == "0"]

    found = []
    for row in rows:
        with soundfile.SoundFile(data / "archive/mboshi" / row["audio"]) as sound:
            start, end = (round(float(row[edge]) * sound.samplerate) for edge in ("start", "end"))
            sound.seek(start)
            samples = soxr.resample(sound.read(end - start, "float32"), sound.samplerate, RATE)
        found.append(Utterance(samples, row["text"]))
    return found


def _write_recording(
    path: Path, minutes: float, spoken: list[Utterance], random: np.random.Generator
) -> None:
    document = pympi.Eaf(author="")
    document.remove_tier("default")
    document.add_linked_file(path.name, f"./{path.name}", "audio/x-wav")
    document.add_linguistic_type("translation", "Symbolic_Association", timealignable=False)
    document.add_tier("tx@S1", part="S1")
    document.add_tier("ft@S1", "translation", parent="tx@S1", part="S1")

    now = 0
    with soundfile.SoundFile(path, "w", RATE, 2, "PCM_24") as sound:
        while now < minutes * 60_000:
            utterance = spoken[random.integers(len(spoken))]
            start = now + int(random.integers(*_PAUSE_MS))
            end = start + len(utterance.samples) * 1000 // RATE

            speech = utterance.samples[: to_samples(end - start, RATE)]
            sound.write(_on_two_microphones(speech, to_samples(start - now, RATE), random))
            document.add_annotation("tx@S1", start, end, utterance.text)
            document.add_ref_annotation("ft@S1", "tx@S1", start + 1, _translation(random))
            now = end

    document.to_file(str(path.with_suffix(".eaf")))


def _on_two_microphones(speech: Samples, pause: int, random: np.random.Generator) -> Samples:
    frames = random.standard_normal((pause + len(speech), 2), np.float32)
    frames *= decibels(_NOISE_DB)

    gain = decibels(random.uniform(*_GAIN_DB))
    frames[pause:, 0] += gain * speech
    frames[pause:, 1] += 0.7 * gain * speech
    return frames


def _translation(random: np.random.Generator) -> str:
    """A made-up French sentence, so that the file has the usual second tier to be told apart."""
    parts = [
        ["Le chef", "La femme", "Mon frère", "Un enfant", "Le pêcheur", "Notre voisine"],
        ["a trouvé", "cherche", "a vendu", "apporte", "ne voit pas", "a laissé"],
        ["les poissons", "une pirogue", "le manioc", "des palmes", "son panier", "de l'eau"],
        ["au village.", "dans la forêt.", "ce matin.", "près de la rivière.", "pour la fête."],
    ]
    return " ".join(str(random.choice(choices)) for choices in parts)
