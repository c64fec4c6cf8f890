"""Setting systems side by side, on the clips that all of them were scored on."""

from collections.abc import Sequence

from msgspec import Struct

from corpus.pipeline.scoring.rates import Rate, Scored, grouped, interval, rates_of, resampled


class Standing(Struct, frozen=True):
    """Of one system. Every rate is a CER."""

    languages: dict[str, Rate]
    macro: Rate
    difference: Rate  # of its macro average from the first system's
    win_rate: float  # the share of languages in which it is best; those that tie share the win


class Comparison(Struct, frozen=True):
    clips: int
    standings: list[Standing]


def compare(systems: Sequence[Sequence[Scored]]) -> Comparison | None:
    """None if they have no clip in common. Each draw of clips is the same for every system."""
    import numpy as np

    by_id = [{line.id: line for line in lines} for lines in systems]
    shared = [line for line in sorted(systems[0]) if all(line.id in own for own in by_id)]
    if not shared:
        return None

    rates = {  # for each language, a row for each draw and a column for each system
        code: rates_of(
            resampled([[n for own in by_id for n in own[line.id].errors[:2]] for line in lines])
        )
        for code, lines in grouped(shared, lambda line: line.language).items()
    }
    macro = np.mean(list(rates.values()), axis=0)
    best = [own[0] == own[0].min() for own in rates.values()]
    wins = np.mean([own / own.sum() for own in best], axis=0)

    standings = [
        Standing(
            languages={code: interval(own[:, n]) for code, own in rates.items()},
            macro=interval(macro[:, n]),
            difference=interval(macro[:, n] - macro[:, 0]),
            win_rate=float(wins[n]),
        )
        for n in range(len(systems))
    ]
    return Comparison(len(shared), standings)
