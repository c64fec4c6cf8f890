"""Which of a release's clips a probe reads: so many minutes of each language."""

from collections import defaultdict
from collections.abc import Sequence

import msgspec

from corpus.pipeline.errors import Refusal
from corpus.pipeline.probing.drawing import draw, has_room
from corpus.pipeline.probing.settings import ProbeOptions, size_of
from corpus.pipeline.probing.tasks import possible
from corpus.pipeline.scoring.errors import comparable
from corpus.pipeline.splits import DEV, TEST, TRAIN
from corpus.pipeline.wording import clock
from experiments.runs.choosing import Choice, choose, listed
from experiments.runs.models import Run
from experiments.runs.sources import Source

TOO_MANY_LETTERS = "Its text has more letters than the probe has frames"
ONE_LANGUAGE = "There is one language, so only the one-language task is run. The others need two."

_FEW_CLIPS = 10

Pools = dict[str, dict[str, dict[str, int]]]  # lengths in ms, by language, split and clip id


def options_of(run: Run) -> ProbeOptions:
    return msgspec.convert(run.options, ProbeOptions)


def choose_for(run: Run, source: Source) -> Choice:
    return drawn(source, run.languages, run.parent, options_of(run))


def drawn(
    source: Source, languages: Sequence[str], parent: Run | None, options: ProbeOptions
) -> Choice:
    """From the splits that a recogniser would have. It does not depend on the seed."""
    choice = choose(source, languages, parent)
    pools = _pools(choice, options)
    usable = [code for code in languages if pools[code][TRAIN] and pools[code][TEST]]
    if not usable:
        raise Refusal(
            f"No language has clips of up to {options.longest_seconds:g} seconds both to train on "
            "and to test on. `longest_seconds` can be raised to 30."
        )
    possible(options.tasks, usable)

    minutes = {TRAIN: options.minutes} | dict.fromkeys((DEV, TEST), options.held_out_minutes)
    kept = {
        clip_id
        for code in usable
        for split, amount in minutes.items()
        for clip_id in draw(pools[code][split], amount)
    }
    choice.clips = [pair for pair in choice.clips if pair[0].id in kept]
    choice.notes += _notes(languages, usable, pools, options.minutes)
    return choice


def _pools(choice: Choice, options: ProbeOptions) -> Pools:
    pools: Pools = defaultdict(lambda: defaultdict(dict))
    for clip, _ in choice.clips:
        ms = clip.span.length
        if ms > 1000 * options.longest_seconds:
            choice.left_out[f"It is longer than {options.longest_seconds:g} seconds"] += 1
        elif clip.split == TRAIN and not has_room(comparable(clip.text), ms):
            choice.left_out[TOO_MANY_LETTERS] += 1
        else:
            pools[clip.language][clip.split][clip.id] = ms
    return pools


def _notes(languages: Sequence[str], usable: list[str], pools: Pools, minutes: float) -> list[str]:
    notes = [ONE_LANGUAGE] if len(usable) == 1 else []
    if lacking := [code for code in languages if code not in usable]:
        notes.append(f"Left out, for want of clips to train or to test on: {listed(lacking)}.")

    totals = {code: sum(pools[code][TRAIN].values()) for code in usable}
    if short := [f"{code} ({clock(ms)})" for code, ms in totals.items() if ms < minutes * 60_000]:
        notes.append(
            f"Less than {size_of(minutes)} to train on, so all of it is used: {listed(short)}."
        )
    if few := [code for code in usable if len(pools[code][TEST]) < _FEW_CLIPS]:
        notes.append(f"Under {_FEW_CLIPS} test clips, so intervals mean little: {listed(few)}.")
    return notes
