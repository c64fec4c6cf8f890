"""Make the quality network's weights. docs/architecture.md lists the packages that ROOT must hold.

python -m training.quality ROOT
"""

import argparse
from pathlib import Path

import numpy as np
import torch

from corpus.pipeline.quality.estimate import NETWORK
from training.quality.examples import make_world
from training.quality.fitting import BATCH, batches, fit
from training.quality.material import load_material
from training.quality.network import export


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("--output", type=Path, default=NETWORK)
    parser.add_argument("--examples", type=int, default=48_000)
    parser.add_argument("--epochs", type=int, default=7)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    torch.set_num_threads(1)  # sums come out the same only in the same order
    torch.set_flush_denormal(True)
    random = np.random.default_rng(options.seed)

    material = load_material(random, options.root)
    check = batches(random, make_world(random, material, 150), 25)
    world = make_world(random, material, options.examples // 20)
    train = batches(random, world, options.examples // BATCH)

    export(fit(random, train, check, options.epochs), options.output)


if __name__ == "__main__":
    main()
