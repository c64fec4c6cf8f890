"""Measure the checks for machine-made and repeated text: false alarms, planted faults, and speed.

    python -m benchmarks.accuracy.repeats DATA_FOLDER [--lines N ...]

Each folder under DATA_FOLDER that holds annotation files is judged as one language in one
collection, on its accepted tiers. With --lines it times made-up corpora of those sizes instead.
"""

import argparse
import random
import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count, groupby
from pathlib import Path

from benchmarks.accuracy.checks import load
from corpus.pipeline.checks.confidence import CHECKS, band
from corpus.pipeline.checks.norms import norms_of
from corpus.pipeline.checks.settings import CheckSettings
from corpus.pipeline.repeats.finding import find_in_training, find_repeats
from corpus.pipeline.repeats.lines import Written, bare, letters_in
from corpus.pipeline.repeats.settings import RepeatSettings
from corpus.pipeline.spans import Span

SETTINGS = RepeatSettings()
TRIALS = 10  # of each fault in each recording

Lines = list[Written]
Fault = Callable[[Lines, random.Random], Lines]  # the lines that it changes or adds


def looped(lines: Lines, chance: random.Random) -> Lines:
    line = chance.choice(lines)
    stuck = " ".join(line.text.split()[-chance.randint(1, 4) :])
    return [line._replace(text=line.text + f" {stuck}" * chance.randint(5, 40))]


def stamped(lines: Lines, chance: random.Random) -> Lines:
    first, text = chance.randrange(len(lines) - 10), chance.choice(_long(lines)).text
    return [line._replace(text=text) for line in lines[first : first + chance.randint(8, 30)]]


def pasted(lines: Lines, chance: random.Random) -> Lines:
    line = chance.choice(_long(lines[:-1]))
    later = [one for one in lines[lines.index(line) + 1 :] if one.speaker == line.speaker]
    return [one._replace(text=line.text) for one in later[:1]]


def copied(lines: Lines, chance: random.Random) -> Lines:
    origin_ms = chance.randrange(5000)
    return [
        line._replace(id=-line.id, recording=-1, span=line.span.shifted(origin_ms))
        for line in lines
    ]


def retyped(lines: Lines, chance: random.Random) -> Lines:
    """Up to one letter in eight is another, or is missing."""
    line = chance.choice(_long(lines))
    letters = list(bare(line.text))
    for place in chance.sample(range(len(letters)), chance.randint(1, len(letters) // 8)):
        letters[place] = chance.choice(["", chance.choice(letters)])
    return [line._replace(id=-line.id, recording=-1, text="".join(letters))]


FAULTS: dict[str, Fault] = {
    "Its last words in a loop, 5 to 40 times": looped,
    "One sentence on 8 to 30 annotations running": stamped,
    "A sentence pasted onto the speaker's next line": pasted,
    "A transcript copied to another recording": copied,
    "A sentence retyped elsewhere, with up to 1 letter in 8 changed": retyped,
}


def _long(lines: Lines) -> Lines:
    return [line for line in lines if letters_in(bare(line.text)) >= 20]


def collections_in(folder: Path) -> Iterator[tuple[str, Lines, float | None]]:
    ids = count(1)
    for name, files in load(folder).items():
        speakers = sorted({line.speaker for file in files for line in file.lines})
        recordings = [file.recording or number for number, file in enumerate(files)]
        lines = [
            Written(next(ids), recordings.index(heard), span, speakers.index(speaker), text)
            for heard, file in zip(recordings, files, strict=True)
            for span, text, speaker, _ in sorted(file.lines)
        ]
        yield name, lines, norms_of(line for file in files for line in file.lines).pace


def accuracy(folder: Path) -> None:
    chance, fired, total = random.Random(0), Counter[str](), 0
    planted = {name: Counter[str]() for name in [*FAULTS, "The same, in dev or test"]}

    for name, lines, pace in collections_in(folder):
        total += len(lines)
        found = find_repeats(lines, pace, SETTINGS)
        fired.update(check for _, check in found)
        if held := [check for _, check in found if _is_held(check)]:
            print(f"Held back in {name}: {dict(Counter(held))}")

        recordings = [list(own) for _, own in groupby(lines, key=lambda line: line.recording)]
        for own in (own for own in recordings * TRIALS if len(_long(own)) > 15):
            for title, fault in FAULTS.items():
                wrong = {line.id: line for line in fault(own, chance)}
                changed = {line.id: line for line in own} | wrong
                checks = dict(find_repeats(changed.values(), pace, SETTINGS).keys())
                planted[title].update(checks.get(pk, "") for pk in wrong)

            leaked = find_in_training(retyped(own, chance), lines, SETTINGS)
            planted["The same, in dev or test"]["text_in_training" * len(leaked)] += 1

    print(f"{total:,} lines as they are: {dict(fired.most_common())}")
    for title, counts in planted.items():
        size, held_back = counts.total(), sum(n for one, n in counts.items() if _is_held(one))
        print(f"{title}: {size:,} lines, {1 - counts[''] / size:.1%} reported, ", end="")
        print(f"{held_back / size:.1%} held back")


def _is_held(check: str) -> bool:
    return check in CHECKS and band([check], CheckSettings()) != "accept"


def speed(folder: Path, sizes: list[int]) -> None:
    """One language, of real words in a random order. A tenth of its lines repeat another."""
    words = [
        word for _, lines, _ in collections_in(folder) for one in lines for word in one.text.split()
    ]
    for size in sizes:
        chance, texts = random.Random(0), list[str]()
        for _ in range(size):
            fresh = " ".join(chance.choices(words, k=chance.randint(1, 10)))
            texts.append(chance.choice(texts) if texts and chance.random() < 0.1 else fresh)
        lines = [
            Written(n, n // 300, Span(n * 4000, n * 4000 + 600 + 70 * len(text)), 0, text)
            for n, text in enumerate(texts)
        ]

        start = time.process_time()
        find_repeats(lines, None, SETTINGS)
        middle = time.process_time()
        find_in_training(lines[: size * 15 // 100], lines[size * 15 // 100 :], SETTINGS)
        end = time.process_time()
        print(f"{size:,} lines: repeats {middle - start:.2f} s, train {end - middle:.2f} s of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--lines", type=int, nargs="+")
    options = parser.parse_args()

    if options.lines:
        speed(options.data, options.lines)
    else:
        accuracy(options.data)


if __name__ == "__main__":
    main()
