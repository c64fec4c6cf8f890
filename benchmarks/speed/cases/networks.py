"""Networks beside their stock recipes. Loading a model is not counted on either side."""

import json
import os
import re
import sys
from pathlib import Path

import soundfile

from benchmarks.accuracy.diarization import PEER, Diarizer
from benchmarks.inputs.talks import talks
from benchmarks.speed.bench import Bench
from benchmarks.speed.registry import LIBRARY, Target, Timing, Timings, Untimed, case
from benchmarks.speed.timing import Took, run
from corpus.home import models_folder
from corpus.pipeline.networks.store import EMBEDDING, SEGMENTATION, fetch

_TWICE = Target(speed=2)
_WHISPER, _CTC = "openai/whisper-tiny", "facebook/wav2vec2-base-960h"
_SIDE = re.compile(r"^(.+?) +([\d.]+) s of processor time +([\d.]+) s of wall time", re.MULTILINE)
_RELEASED_HOURS = 0.1


@case(110, "lines", slow=True)
def alignment(bench: Bench, lines: float) -> Timings:
    options = "--cores", os.cpu_count(), "--lines", max(4, round(lines))
    sides = _sides("accuracy.alignment", bench.data, "speed", *options)
    yield _race("Score lines against their sound", sides, "Tiercel", "Plain loop")


@case(20, "clips", slow=True)
def training(bench: Bench, clips: float) -> Timings:
    """Times are for each second of sound."""
    for model, stock in ((_WHISPER, "Seq2SeqTrainer"), (_CTC, "Trainer")):
        options = "--model", model, "--clips", max(1, round(clips)), "--batch-size", 8
        sides = _sides("recognition", "train", _release(bench), *options)
        yield _race(f"Train {model} on a second", sides, "Tiercel, later epochs", stock)


@case(40, "clips", slow=True)
def transcription(bench: Bench, clips: float) -> Timings:
    """RECOGNISERS names fine-tuned models' folders, as PATH does, in place of the stock one."""
    named = os.environ.get("RECOGNISERS")
    for model in named.split(os.pathsep) if named else [_CTC]:
        options = "--model", model, "--clips", max(1, round(clips)), "--batch-size", 8
        sides = _sides("recognition", "transcribe", _release(bench), *options)
        best = min(sides.keys() - {"Tiercel"}, key=lambda side: sides[side].seconds)
        yield _race(f"Transcribe a second with {Path(model).name}", sides, "Tiercel", best)


@case(10, "clips", slow=True)
def probe(bench: Bench, clips: float) -> Timings:
    sides = _sides("probe", _release(bench), "--clips", max(1, round(clips)), "--rounds", 1)
    yield _race("Train a probe", sides, "Tiercel", "Recomputing the encoder")


@case(10, "minutes", slow=True)
def senko(bench: Bench, minutes: float) -> Timings:
    """SENKO_PYTHON belongs to an environment with senko. SPEAKER_MODEL may replace WeSpeaker's."""
    if not (python := os.environ.get("SENKO_PYTHON")):
        yield Untimed("diarization beside senko, since SENKO_PYTHON is not set")
        return

    embedding = Path(os.environ.get("SPEAKER_MODEL") or fetch(EMBEDDING, models_folder()))
    ours = Diarizer(fetch(SEGMENTATION, models_folder()), embedding, "cpu")
    archive = talks(bench.data, bench.work, minutes, is_transcribed=False)

    with bench.folder() as folder:
        wav = folder / "talk.wav"
        soundfile.write(wav, *soundfile.read(min(archive.rglob("*.flac")), dtype="int16"))
        ours(wav)  # as senko does, once before it is timed
        took = Took(ours(wav)[1])
        [theirs] = json.loads(run(python, PEER, "senko", wav).output)

    beside = "senko", Took(theirs["seconds"])
    yield Timing(f"Diarize, with {embedding.stem}", LIBRARY, took, beside, Target(speed=3))


def _release(bench: Bench) -> Path:
    return bench.corpus(_RELEASED_HOURS).home.release


def _sides(module: str, *arguments: object) -> dict[str, Took]:
    """From a benchmark that prints a line for each side."""
    output = run(sys.executable, "-m", f"benchmarks.{module}", *arguments).output
    return {side: Took(float(wall), float(spent)) for side, spent, wall in _SIDE.findall(output)}


def _race(what: str, sides: dict[str, Took], ours: str, theirs: str) -> Timing:
    return Timing(what, LIBRARY, sides[ours], (theirs, sides[theirs]), _TWICE)
