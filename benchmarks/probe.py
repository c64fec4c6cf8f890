"""Time the probe beside the same training with the frozen encoder run again in every epoch.

    python -m benchmarks.probe RELEASE [--encoder NAME] [--clips 6] [--epochs 10] [--rounds 2]

The probe has the benchmark's sizes. Its side counts encoding each clip once, and writing and
reading the states. The other side keeps them in single precision and pads no clip, which is the
least that recomputing can cost. The sides take turns, and neither is timed while the encoder loads.
"""

import argparse
import tempfile
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import torch
from torch import Tensor

from benchmarks.recognition.clips import clips_of
from benchmarks.recognition.clock import Times, now
from corpus.pipeline.probing.settings import TRAINING, ProbeSettings
from corpus.pipeline.probing.tasks import MONOLINGUAL, Head
from experiments.networks.checkpoints import find
from experiments.networks.probe.encoders import Encoder, load_encoder
from experiments.networks.probe.task import ProbeTask, recipe_for
from experiments.networks.training.examples import Example
from experiments.networks.training.loop import train

KEPT, RECOMPUTED = "Tiercel", "Recomputing the encoder"


class Recomputing(ProbeTask):
    def __init__(self, parts: tuple[Any, Any], *given: Any) -> None:
        self._parts = parts
        super().__init__(*given)

    def _states(self, example: Example) -> Tensor:
        model, extractor = self._parts
        rate = extractor.sampling_rate
        with torch.no_grad(), torch.random.fork_rng(devices=[]):
            given = extractor(example.samples(rate), sampling_rate=rate, return_tensors="pt")
            return torch.cat(model(**given, output_hidden_states=True).hidden_states)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path)
    parser.add_argument("--encoder", default="facebook/wav2vec2-base-960h", help="Not Whisper.")
    parser.add_argument("--clips", type=int, default=6)
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=2)
    given = parser.parse_args()

    torch.set_num_threads(given.threads)
    examples = clips_of(given.release, None, given.clips)
    times, losses = _race(given, examples)

    seconds = sum(example.seconds for example in examples)
    print(f"{given.encoder}: {len(examples)} clips, {seconds:.0f} s, {given.epochs} epochs")
    for side, taken in times.items():
        processor, wall = taken.processor / given.rounds, taken.wall / given.rounds
        curve = f"loss {losses[side][0]:.3f} to {losses[side][-1]:.3f}"
        print(f"{side:24} {processor:.1f} s of processor time  {wall:.1f} s of wall time  {curve}")

    gap = max(abs(one / other - 1) for one, other in zip(*losses.values(), strict=True))
    ratio = times[RECOMPUTED].processor / times[KEPT].processor
    print(f"{ratio:.1f} times as fast. No step's losses differ by more than {gap:.4%}.")


def _race(
    given: argparse.Namespace, examples: list[Example]
) -> tuple[dict[str, Times], dict[str, list[float]]]:
    checkpoint = find(given.encoder)
    encoder, parts = Encoder(checkpoint), load_encoder(checkpoint)
    encoder.states(examples[0])  # which loads it

    head, own = Head(MONOLINGUAL, (examples[0].language,)), ProbeSettings()
    settings = msgspec.structs.replace(TRAINING, epochs=given.epochs, threads=given.threads)
    recomputing = partial(Recomputing, parts, encoder, head, own)

    times: dict[str, Times] = defaultdict(Times)
    losses = {}
    for side in (KEPT, RECOMPUTED) * given.rounds:
        with tempfile.TemporaryDirectory() as folder:
            recipe = recipe_for(encoder, head, own, Path(folder, "states"))
            if side == RECOMPUTED:
                recipe = replace(recipe, make_task=recomputing)

            began = now()
            progress = train(recipe, examples, [], Path(folder), settings, "cpu")
            times[side] += now() - began
        losses[side] = [point.loss for point in progress.curve]
    return times, losses


if __name__ == "__main__":
    main()
