"""Spelling out what was heard, at a higher temperature each time that the text looks wrong."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from transformers import DynamicCache, EncoderDecoderCache

from corpus.pipeline.training.settings import DecodingSettings
from experiments.networks.recognisers.transcripts import Doubt, Reading, doubt_of
from experiments.networks.recognisers.whisper.hearing import Heard
from experiments.networks.recognisers.whisper.speller import Speller

_IDLE_SHARE = 0.25  # of a batch, that may have ended before it is worth copying the rest's cache


@dataclass(frozen=True)
class Question:
    """A batch of clips, and how the text of each begins."""

    heard: Heard
    prompts: Tensor  # clip, row
    most_tokens: Tensor

    def of(self, clips: Sequence[int]) -> "Question":
        places = torch.tensor(clips, device=self.prompts.device)
        return Question(self.heard.of(places), self.prompts[places], self.most_tokens[places])


@dataclass(frozen=True)
class Attempt:
    reading: Reading
    log_probability: float  # the mean over its tokens, and its end

    @property
    def merit(self) -> tuple[bool, bool, float]:
        doubt = self.reading.doubt
        return doubt is None, doubt != Doubt.REPETITIVE, self.log_probability


def read(
    speller: Speller,
    question: Question,
    silence: Sequence[float],
    text_of: Callable[[list[int]], str],
    settings: DecodingSettings,
) -> list[Reading]:
    """If no attempt is sound, the likeliest is kept, where Whisper itself keeps the hottest."""
    best: dict[int, Attempt] = {}
    waiting = list(range(len(silence)))
    for temperature in temperatures(settings.temperature_step):
        spelled = spell(speller, question.of(waiting) if best else question, temperature)
        for clip, (rows, logs) in zip(waiting, spelled, strict=True):
            attempt = _judged(rows, logs, speller, text_of, settings)
            is_unsure = attempt.log_probability < settings.min_log_probability
            if not temperature and is_unsure and silence[clip] > settings.no_speech_threshold:
                attempt = Attempt(Reading("", (), Doubt.NO_SPEECH), attempt.log_probability)
            best[clip] = max(best.get(clip, attempt), attempt, key=lambda one: one.merit)

        waiting = [one for one in waiting if best[one].reading.doubt not in (None, Doubt.NO_SPEECH)]
        if not waiting:
            break
    return [attempt.reading for attempt in best.values()]


def temperatures(step: float) -> list[float]:
    return [number * step for number in range(int(1 / step + 1e-9) + 1)] if step else [0.0]


def spell(
    speller: Speller, question: Question, temperature: float
) -> list[tuple[list[int], list[float]]]:
    """Each clip's rows, with their log-probabilities. The last is the end, if it reached one."""
    results: list[tuple[list[int], list[float]]] = [([], []) for _ in question.prompts]
    clips = list(range(len(results)))
    ended: set[int] = set()
    most_tokens = question.most_tokens.tolist()

    cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
    heard, rows = question.heard, question.prompts
    # Every clip gets the same draws, so that its text does not depend on its company.
    draws = np.random.default_rng(round(temperature * 1000)).random(max(most_tokens))
    for place, draw in enumerate(draws.tolist()):
        scores = speller.scores(speller(rows, heard, cache)[:, -1])
        if not place:
            scores[:, speller.never_first] = -math.inf
        scores = scores[:, : speller.end + 1]
        rows = _chosen(scores, temperature, draw)
        logs = scores.log_softmax(1).gather(1, rows)

        for clip, row, log in zip(clips, rows[:, 0].tolist(), logs[:, 0].tolist(), strict=True):
            if clip not in ended:
                results[clip][0].append(row)
                results[clip][1].append(log)
            if row == speller.end or place + 1 >= most_tokens[clip]:
                ended.add(clip)

        going = [number for number, clip in enumerate(clips) if clip not in ended]
        if not going:
            break
        if len(going) <= (1 - _IDLE_SHARE) * len(clips):
            kept = torch.tensor(going, device=rows.device)
            cache.batch_select_indices(kept)
            heard, rows, clips = heard.of(kept), rows[kept], [clips[number] for number in going]
    return results


def _chosen(scores: Tensor, temperature: float, draw: float) -> Tensor:
    if not temperature:
        return scores.argmax(1, keepdim=True)

    rising = (scores / temperature).softmax(1).cumsum(1)
    return torch.searchsorted(rising, draw * rising[:, -1:])


def _judged(
    rows: list[int],
    logs: list[float],
    speller: Speller,
    text_of: Callable[[list[int]], str],
    settings: DecodingSettings,
) -> Attempt:
    has_ended = rows[-1] == speller.end
    written = rows[:-1] if has_ended else rows
    text = text_of([speller.tokens[row] for row in written])

    mean = sum(logs) / len(logs)
    doubt = doubt_of(text, mean, settings) if has_ended else Doubt.REPETITIVE
    probabilities = tuple(math.exp(log) for log in logs[: len(written)])
    return Attempt(Reading(text, probabilities, doubt), mean)
