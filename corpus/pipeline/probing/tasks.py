"""The four tasks, the networks that they take, and what is measured of each."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from corpus.pipeline.errors import Refusal
from corpus.pipeline.training.settings import TrainingSettings

MONOLINGUAL, MULTILINGUAL, LANGUAGE_ID, JOINT = TASKS = (
    "monolingual",
    "multilingual",
    "language-id",
    "joint",
)
_OTHER_NAMES = {"mono": MONOLINGUAL, "multi": MULTILINGUAL, "lid": LANGUAGE_ID, "both": JOINT}

# ESPnet's iterations over 4, since it takes four for a step. The last two are for 143 languages.
_ONE_LANGUAGE_STEPS, _SHORT_STEPS, _LONG_STEPS = 3750, 75_000, 150_000
_BENCHMARK_LANGUAGES = 143


@dataclass(frozen=True)
class Measure:
    name: str
    task: str
    title: str
    is_accuracy: bool = False  # of language identification. Otherwise it is a CER

    @property
    def part(self) -> str:
        """The title of its lines, which count errors."""
        return self.title.replace("accuracy", "errors")


MEASURES = (
    Measure("monolingual-cer", MONOLINGUAL, "One-language CER"),
    Measure("multilingual-cer", MULTILINGUAL, "Multilingual CER"),
    Measure("language-id-accuracy", LANGUAGE_ID, "Language ID accuracy", is_accuracy=True),
    Measure("joint-accuracy", JOINT, "Joint accuracy", is_accuracy=True),
    Measure("joint-cer", JOINT, "Joint CER"),
)


@dataclass(frozen=True)
class Head:
    """One network to train on an encoder."""

    task: str
    languages: tuple[str, ...]

    @property
    def name(self) -> str:
        return f"{self.task}-{self.languages[0]}" if self.task == MONOLINGUAL else self.task

    @property
    def writes(self) -> bool:
        return self.task != LANGUAGE_ID

    @property
    def identifies(self) -> bool:
        return self.task in (LANGUAGE_ID, JOINT)

    def steps(self, clips: int, minutes: float, settings: TrainingSettings) -> int:
        """By default the benchmark's, in proportion to the number of languages."""
        if settings.steps:
            return settings.steps
        if settings.epochs:
            return max(round(settings.epochs * math.ceil(clips / (settings.batch_size or 1))), 1)

        share = min(len(self.languages) / _BENCHMARK_LANGUAGES, 1)
        whole = _LONG_STEPS if minutes >= 60 else _SHORT_STEPS
        return max(round(whole * share), _ONE_LANGUAGE_STEPS)


def tasks_named(given: Iterable[str]) -> tuple[str, ...]:
    """In the benchmark's order. With none, all."""
    typed = re.sub(r"language[\s_]+id", LANGUAGE_ID, " ".join(given).lower())
    names = {_OTHER_NAMES.get(name, name) for name in re.findall(r"[^\s,;]+", typed)}
    if unknown := sorted(names - set(TASKS)):
        raise Refusal(f"There is no task “{unknown[0][:50]}”. There are: {', '.join(TASKS)}.")
    return tuple(task for task in TASKS if task in names or not names)


def possible(tasks: Sequence[str], languages: Sequence[str]) -> tuple[str, ...]:
    """With one language, the others would repeat the first task or have nothing to tell apart."""
    left = tuple(task for task in tasks if task == MONOLINGUAL or len(languages) > 1)
    if not left:
        raise Refusal(
            f"The {tasks[0]} task needs at least two languages, and there is only "
            f"{''.join(languages)}. Choose the monolingual task, or more languages."
        )
    return left


def heads_for(tasks: Sequence[str], languages: Iterable[str]) -> list[Head]:
    codes = tuple(sorted(set(languages)))
    return [
        Head(task, own)
        for task in possible(tasks, codes)
        for own in ([(code,) for code in codes] if task == MONOLINGUAL else [codes])
    ]
