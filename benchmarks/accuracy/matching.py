"""Measure whether a few lines tell a file's recording from others, and its transcription tier.

    python -m benchmarks.accuracy.matching DATA_FOLDER MODEL

DATA_FOLDER holds archive/mboshi/ and truth/mboshi/pairs.csv. Build DATA_FOLDER/archive into
TIERCEL_HOME first: with `--aligner MODEL`, most of the listening is then in its cache.
"""

import argparse
import csv
import time
from collections import Counter
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from statistics import median
from typing import Any

from tiercel.startup import open_home


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("model", metavar="MODEL")
    options = parser.parse_args()

    open_home()
    with (options.data / "truth/mboshi/pairs.csv").open(encoding="utf-8", newline="") as file:
        measure(list(csv.DictReader(file)), options.model)


def measure(truth: list[dict[str, str]], model: str) -> None:
    from corpus.models import AnnotationFile, Recording, Tier
    from corpus.pipeline.annotations.utterances import utterances
    from corpus.pipeline.matching import match_of
    from corpus.sources import document_of
    from experiments.alignment.hearing import heard
    from experiments.matching.models import TierFit
    from experiments.networks.checkpoints import find
    from experiments.networks.listening import Listener

    listener = Listener(find(model))
    spell, read = cache(listener.speller.spell), cache(document_of)

    def tried(tier: Tier, recording: Recording) -> TierFit:
        annotated = tier.annotation_file
        spoken = utterances(read(annotated.file), tier.name)
        lines = [replace(one, span=one.span.shifted(annotated.origin_ms)) for one in spoken]
        hear = partial(heard, listener, recording.file, channel=None)
        return TierFit(tier=tier, fit=match_of(lines, recording.duration_ms, spell, hear).fit)

    recordings = [Recording.objects.get(file__path=f"mboshi/{row['audio']}") for row in truth]
    groups: dict[str, list[TierFit]] = {
        name: [] for name in ("Own recording", "Others", "Transcriptions", "Other tiers")
    }
    firsts, start = Counter[str](), time.process_time()
    for row, own in zip(truth, recordings, strict=True):
        annotated = AnnotationFile.objects.get(file__path=f"mboshi/{row['eaf']}")
        tiers = list(annotated.tiers.filter(annotations__gt=0).order_by("-score", "position"))

        right, wrong = [tried(tiers[0], own)], [tried(tiers[0], r) for r in recordings if r != own]
        groups["Own recording"] += right
        groups["Others"] += wrong
        firsts["recording"] += _beats(right, wrong)

        names = row["transcription_tiers"].split("|")
        right = [tried(tier, own) for tier in tiers if tier.name in names]
        wrong = [tried(tier, own) for tier in tiers if tier.name not in names]
        groups["Transcriptions"] += right
        groups["Other tiers"] += wrong
        firsts["transcription tiers"] += _beats(right, wrong)
        print(row["eaf"], {one.tier.name: one.fit for one in right + wrong})

    print(
        f"Of {len(truth)} files, first: {dict(firsts)}; {time.process_time() - start:.1f} s of CPU"
    )
    for name, fits in groups.items():
        scores = sorted(one.fit for one in fits if one.fit is not None)
        verdicts = dict(Counter(one.verdict for one in fits))
        print(f"{name}: {scores[0]} to {scores[-1]}, median {median(scores):.1f}; {verdicts}")


def _beats(right: list[Any], wrong: list[Any]) -> bool:
    return all((one.fit or 0) > (other.fit or 0) for one in right for other in wrong)


if __name__ == "__main__":
    main()
