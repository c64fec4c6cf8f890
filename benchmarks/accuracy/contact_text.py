"""Measure the check for lines that are written in a contact language.

    python -m benchmarks.accuracy.contact_text DATA_FOLDER [--show]

DATA_FOLDER holds elan/, as the benchmark of tiers reads it, and archive/mboshi/. Each project's
transcriptions are judged as one collection whose language nobody has named. Then its translations
are planted among them, one for every ten lines, as if its language had been named.
"""

import argparse
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.accuracy import tiers
from benchmarks.accuracy.checks import load
from corpus.pipeline.annotations.read import read_annotations
from corpus.pipeline.annotations.utterances import utterances
from corpus.pipeline.contact.kinship import Kin
from corpus.pipeline.contact.written import foreign_lines
from corpus.pipeline.proportions import wilson
from corpus.pipeline.text import nfc

Texts = dict[str, list[str]]  # by label

_LENGTHS = {"1 or 2": range(3), "3 to 5": range(3, 6), "6 or more": range(6, 10_000)}  # words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--show", action="store_true", help="print each flagged transcription")
    options = parser.parse_args()

    sources = {one.name: texts_of(one, options.data) for one in tiers.load(options.data / "elan")}
    sources["mboshi"] = mboshi(options.data)

    stand_in = sources["mboshi"]["transcription"]  # for a project that has only translations
    alarms: list[bool] = []
    planted: list[tuple[str, bool]] = []
    for name, texts in sources.items():
        own = texts["transcription"]
        flagged, found = foreign_lines(own, Kin()), plant(texts["translation"], own or stand_in)
        alarms += [number in flagged for number in range(len(own))]
        planted += zip(texts["translation"], found, strict=True)

        print(f"{name:14} {len(flagged):3} of {len(own):4} flagged", end="; ")
        print(f"{sum(found):4} of {len(found):4} translations found")
        for number in flagged if options.show else ():
            print(f"    {flagged[number].language}: {own[number]}")

    print(f"\nTranscriptions flagged: {share(alarms)}")
    print(f"Translations found: {share([hit for _, hit in planted])}")
    for name, words in _LENGTHS.items():
        hits = [hit for text, hit in planted if len(text.split()) in words]
        print(f"  of {name} words: {share(hits)}")

    many = sources["mboshi"]["transcription"] * 20
    started = time.process_time()
    foreign_lines(many, Kin())
    print(f"{(time.process_time() - started) / len(many) * 1e6:.1f} µs for a line of Mboshi")


def texts_of(source: tiers.Source, data: Path) -> Texts:
    texts: Texts = defaultdict(list)
    for path in sorted((data / "elan" / source.name).glob("*.eaf")):
        document = read_annotations(path)
        for tier in document.tiers:
            label = source.labels.get((nfc(path.name), tier.name.strip()), "")
            lines = utterances(document, tier.name)
            texts[label] += [one.text for one in lines if not one.is_placeholder]
    return texts


def mboshi(data: Path) -> Texts:
    """Its files have no labels, and every tier of sentences that is not accepted is French."""
    folder = data / "archive/mboshi"
    own = [line.text for files in load(folder).values() for file in files for line in file.lines]
    french = {
        one.text
        for path in folder.glob("*.eaf")
        for tier in read_annotations(path).tiers
        if sum(" " in one.text for one in tier.annotations) > 0.8 * len(tier.annotations) > 10
        for one in tier.annotations
    }
    return {"transcription": own, "translation": sorted(french.difference(own))}


def plant(translations: list[str], own: list[str]) -> list[bool]:
    """Whether each is found."""
    step = max(1, len(own) // 10)
    found: list[bool] = []
    for start in range(0, len(translations), step):
        some = translations[start : start + step]
        flagged = foreign_lines(some + own, Kin(is_placed=True))
        found += [number in flagged for number in range(len(some))]
    return found


def share(hits: list[bool]) -> str:
    low, high = wilson(sum(hits), len(hits))
    return f"{sum(hits)}/{len(hits)} = {sum(hits) / max(len(hits), 1):.1%} ({low:.1%}–{high:.1%})"


if __name__ == "__main__":
    main()
