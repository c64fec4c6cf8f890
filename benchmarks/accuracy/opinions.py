"""How often a listening test's 95% interval holds the true mean, in simulated tests.

python -m benchmarks.accuracy.opinions [--trials N]
"""

import argparse
from statistics import NormalDist, fmean
from typing import NamedTuple

import numpy as np

from corpus.pipeline.opinions.means import BEST, WORST, Opinion, mean_of


class Panel(NamedTuple):
    """A score is the centre plus three normal terms of these spreads, rounded onto the scale."""

    centre: float = 3.3
    of_listeners: float = 0.5
    of_sentences: float = 0.4
    of_ratings: float = 0.6
    listeners: int = 9
    sentences: int = 5
    given: float = 1.0  # the share of sentences that a listener rates

    @property
    def true_mean(self) -> float:
        spread = float(np.linalg.norm([self.of_listeners, self.of_sentences, self.of_ratings]))
        unrounded = NormalDist(self.centre, spread)
        return WORST + sum(1 - unrounded.cdf(score + 0.5) for score in range(WORST, BEST))

    def opinions(self, random: np.random.Generator) -> list[Opinion]:
        shape = (self.listeners, self.sentences)
        felt = (
            random.normal(self.centre, self.of_ratings, shape)
            + random.normal(0, self.of_listeners, (self.listeners, 1))
            + random.normal(0, self.of_sentences, (1, self.sentences))
        )
        scores = np.clip(np.rint(felt), WORST, BEST)
        rated = np.argwhere(random.random(shape) < self.given).tolist()
        return [Opinion(who, what, int(scores[who, what])) for who, what in rated]


PANELS = {
    "Listeners and sentences both differ": Panel(),
    "Only listeners differ": Panel(of_listeners=0.9, of_sentences=0),
    "Only sentences differ": Panel(of_listeners=0, of_sentences=0.9),
    "Neither differs": Panel(of_listeners=0, of_sentences=0),
    "Near the top of the scale": Panel(centre=4.7),
    "23 listeners who each rate 40%": Panel(listeners=23, given=0.4),
    "Three listeners so far": Panel(listeners=3),
    "20 sentences": Panel(sentences=20),
}


class Coverage(NamedTuple):
    held: float
    width: float
    held_if_independent: float  # by the usual mean ± 1.96 standard errors


def coverage(panel: Panel, trials: int) -> Coverage:
    random, truth = np.random.default_rng(0), panel.true_mean
    outcomes = []
    for _ in range(trials):
        opinions = panel.opinions(random)
        mean = mean_of(opinions)
        low, high = mean.low or WORST, mean.high or BEST
        usual = 1.96 * np.std([one.score for one in opinions], ddof=1) / len(opinions) ** 0.5
        outcomes.append((low <= truth <= high, high - low, abs(mean.value - truth) <= usual))
    return Coverage(*map(fmean, zip(*outcomes, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=4000)
    trials = parser.parse_args().trials

    print("| Simulated test | Held | Mean width | Held, if ratings are taken as independent |")
    print("|---|---|---|---|")
    for name, panel in PANELS.items():
        held, width, usual = coverage(panel, trials)
        print(f"| {name} | {held:.1%} | {width:.2f} | {usual:.1%} |")


if __name__ == "__main__":
    main()
