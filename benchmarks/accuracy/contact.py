"""Plant speech in contact languages among Mboshi clips, and measure what is found.

    python -m benchmarks.accuracy.contact DATA_FOLDER [--prompts FOLDER] [--model NAME]
        [--keep FOLDER]

DATA_FOLDER holds archive/, truth/mboshi/segments.csv, elan/, and English meetings with their RTTM
in diarization/. `--prompts` adds real speech from a folder for each language, named like `fr_CA`.
Synthetic speech needs espeak-ng, and is reported apart.
"""

import argparse
import random
import time
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch

from benchmarks.accuracy import contact_clips, contact_text, tiers
from benchmarks.accuracy.contact_clips import Clip
from benchmarks.accuracy.contact_text import share
from corpus import algorithms
from corpus.pipeline.contact.kinship import Kin, kin_of
from corpus.pipeline.contact.settings import ContactSettings
from corpus.pipeline.contact.spoken import RATE, Ear, Heard, LogProbs, heard_part
from corpus.pipeline.digests import digest
from corpus.pipeline.spans import Span
from experiments.networks.checkpoints import Checkpoint, find
from experiments.networks.identifying import Identifier

DEFAULTS = ContactSettings()
MBOSHI = kin_of("mdw", "Mbosi")

_REAL_ENGLISH = ("Meetings", "Audiobook", "Prompts, en")
_SECONDS = {"under 1.5 s": (0, 1.5), "1.5 to 2.5 s": (1.5, 2.5), "over 2.5 s": (2.5, 600)}
_PROMPTS, _SYNTHETIC, _TIMED = 60, 60, 10  # clips


class Trial:
    def __init__(self, checkpoint: Checkpoint, clips: list[Clip], kept: Path) -> None:
        identifier = Identifier(checkpoint)
        self.clips, self.codes = clips, identifier.languages

        rows = []
        for clip in clips:
            part = heard_part(Span(0, len(clip.samples) * 1000 // RATE))
            samples = clip.samples[part.start * RATE // 1000 : part.end * RATE // 1000]
            name = digest(algorithms.CONTACT_SPEECH, checkpoint.identity, samples.tobytes().hex())
            if not (path := kept / f"{name}.npy").exists():
                np.save(path, identifier.identify([samples])[0])
            rows.append(np.load(path))
        self.rows: LogProbs = np.array(rows)

    def of(self, *sources: str, held_out: bool = True) -> list[int]:
        return [
            number
            for number, clip in enumerate(self.clips)
            if clip.source in sources and clip.is_held_out == held_out
        ]

    def found(self, numbers: list[int], kin: Kin = MBOSHI, *more: str) -> dict[int, Heard]:
        """Among these, as one collection."""
        rows = self.rows[numbers]
        lengths = [round(self.clips[number].seconds * 1000) for number in numbers]
        heard = Ear(rows, self.codes, [*DEFAULTS.sought, *more], kin).foreign(rows, lengths)
        return {numbers[position]: one for position, one in heard.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--prompts", type=Path, metavar="FOLDER")
    parser.add_argument("--model", default=DEFAULTS.model)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="of the model's answers")
    options = parser.parse_args()

    torch.set_num_threads(1)
    checkpoint, clips = find(options.model), gather(options.data, options.prompts)
    with TemporaryDirectory() as scratch:
        kept = options.keep or Path(scratch)
        kept.mkdir(exist_ok=True)
        trial = Trial(checkpoint, clips, kept)

    for title, held_out in (("The half for tuning", False), ("The held-out half", True)):
        print(f"\n{title}")
        report_planted(trial, held_out)
    report_other_collections(trial)
    report_speed(checkpoint, clips[:_TIMED])


def gather(data: Path, prompts: Path | None) -> list[Clip]:
    clips = contact_clips.mboshi(data)
    lengths = [round(clip.seconds * 1000) for clip in clips]
    clips += [*contact_clips.meetings(data, lengths), *contact_clips.collections(data)]
    if prompts:
        clips += contact_clips.prompts(prompts, lengths, _PROMPTS)

    [gorwaa] = [one for one in tiers.load(data / "elan") if one.name == "gorwaa"]
    english = [
        " ".join(one.split()[:7]) for one in contact_text.texts_of(gorwaa, data)["translation"]
    ]
    french = [one for one in contact_text.mboshi(data)["translation"] if len(one.split()) <= 8]
    return [
        *clips,
        *contact_clips.by_piper(english),
        *contact_clips.by_espeak("fr", random.Random(0).sample(french, _SYNTHETIC)),
    ]


def report_planted(trial: Trial, held_out: bool) -> None:
    own = trial.of("Mboshi", held_out=held_out)
    english = trial.of(*_REAL_ENGLISH, held_out=held_out)
    found = trial.found(own + english)

    for name, numbers in (("Mboshi flagged", own), ("Real English found", english)):
        print(f"{name}: {share([number in found for number in numbers])}")
        for length, (least, most) in _SECONDS.items():
            some = [one for one in numbers if least <= trial.clips[one].seconds < most]
            print(f"  {length}: {share([number in found for number in some])}")

    sources = dict.fromkeys(clip.source for clip in trial.clips if clip.language)
    for source in sources:
        planted = trial.of(source, held_out=held_out)
        among = found if source in _REAL_ENGLISH else trial.found(own + planted)
        print(f"{source}: {share([number in among for number in planted])}")

    alone = trial.found(own)
    print(f"Mboshi flagged with nothing planted: {share([number in alone for number in own])}")


def report_other_collections(trial: Trial) -> None:
    own, english = trial.of("Mboshi"), trial.of(*_REAL_ENGLISH)
    print("\nOther collections, held out")
    for size in (10, 50, 100):
        hits: dict[bool, list[bool]] = defaultdict(list)
        draw = random.Random(0)
        for start in range(0, len(own) - size, size):
            numbers = own[start : start + size] + draw.sample(english, size // 5)
            found = trial.found(numbers)
            for number in numbers:
                hits[number in english].append(number in found)
        print(f"Of {size} Mboshi clips: flagged {share(hits[False])}, found {share(hits[True])}")

    half = own[: len(english)]
    found = trial.found(half + english)
    print(f"Half English: flagged {share([number in found for number in half])}", end=", ")
    print(f"found {share([number in found for number in english])}")

    found = trial.found(own, MBOSHI, "Swahili")
    swahili = trial.rows[own].argmax(1) == trial.codes.index("sw")
    print(
        f"Mboshi, of which {swahili.mean():.0%} is taken for Swahili, with Swahili sought:", end=""
    )
    print(f" flagged {share([number in found for number in own])}")

    for source in ("Other collections", "Meetings", "Prompts, es"):
        numbers = trial.of(source)
        found = trial.found(numbers, Kin())
        print(f"{source}, alone and of no named language: {len(found)} of {len(numbers)} flagged")


def report_speed(checkpoint: Checkpoint, clips: list[Clip]) -> None:
    sides = {"Tiercel": Identifier(checkpoint), "30 s": Identifier(checkpoint, is_quick=False)}
    seconds: dict[str, float] = defaultdict(float)
    for clip in clips:
        for name, identifier in sides.items():
            started = time.process_time()
            identifier.identify([clip.samples])
            seconds[name] += time.process_time() - started

    print(f"\nProcessor time for a clip of {np.mean([clip.seconds for clip in clips]):.1f} s")
    for name, total in seconds.items():
        print(f"{name}: {total / len(clips):.3f} s")


if __name__ == "__main__":
    main()
