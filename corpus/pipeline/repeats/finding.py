"""All the checks for repeated and machine-made text, over the lines of one language."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import chain, groupby, islice

from corpus.pipeline.repeats.alike import twins_among, twins_within
from corpus.pipeline.repeats.boilerplate import boilerplate_in
from corpus.pipeline.repeats.copies import copied_in
from corpus.pipeline.repeats.lines import MOST_PLACES, Evidence, Found, Written, bare, letters_in
from corpus.pipeline.repeats.loops import loop_in
from corpus.pipeline.repeats.pasting import pasted_in
from corpus.pipeline.repeats.settings import RepeatSettings
from corpus.pipeline.search.forms import skeleton


def find_repeats(
    lines: Iterable[Written], usual_pace: float | None, settings: RepeatSettings
) -> Found:
    """A line gets only the finding that says most about it."""
    ordered = sorted(lines, key=lambda line: (line.recording, line.span, line.speaker, line.text))
    read = {text: _read(text) for text in {line.text for line in ordered}}
    keyed = [(line, key) for line in ordered if (key := read[line.text][0])]
    recordings = [list(own) for _, own in groupby(keyed, key=lambda one: one[0].recording)]

    made: Found = {}
    groups = defaultdict(list)
    for line, key in keyed:
        groups[key].append(line)
        if kind := read[line.text][1]:
            made[line.id, "boilerplate_text"] = {"kind": kind}
        elif loop := loop_in(line, key, usual_pace):
            made[line.id, loop[0]] = loop[1]

    first: dict[int, tuple[str, Evidence]] = {}
    for some in (made, *map(pasted_in, recordings), copied_in(recordings), _said(groups, settings)):
        for (line_id, name), evidence in some.items():
            first.setdefault(line_id, (name, evidence))
    return {(line_id, name): evidence for line_id, (name, evidence) in first.items()}


def find_in_training(
    held_out: Iterable[Written], trained: Iterable[Written], settings: RepeatSettings
) -> dict[int, tuple[str, float, list[Written]]]:
    """By a held-out line's id: `same`, `alike` or `short`, the likeness, and the training lines."""
    known, bared = defaultdict(list), cache(bare)
    for line in trained:
        known[bared(line.text)].append(line)

    keyed = [(line, key) for line in held_out if (key := bared(line.text))]
    new = _sentences({key for _, key in keyed} - known.keys(), settings)
    twins = twins_among(new, _sentences(known, settings), settings.min_likeness)

    found = {}
    for line, key in keyed:
        if key in known:
            is_short = letters_in(key) < settings.min_letters
            found[line.id] = ("short" if is_short else "same", 1.0, known[key])
        elif key in twins:
            found[line.id] = ("alike", twins[key][0], known[twins[key][1]])
    return found


def _read(text: str) -> tuple[str, str]:
    """Its bare form, and the kind of boilerplate that it is."""
    words = skeleton(text).strip()
    return words.replace(" ", ""), boilerplate_in(text, words)


def _said(groups: Mapping[str, list[Written]], settings: RepeatSettings) -> Found:
    """Lines that stand elsewhere too, with no sign that they were not said there."""
    twins = twins_within(_sentences(groups, settings), settings.min_likeness)

    found: Found = {}
    for key, own in groups.items():
        if len(own) == 1 and key not in twins:
            continue

        likeness, twin = (1.0, key) if len(own) > 1 else twins[key]
        alike = groups[twin] if twin != key else []
        name = "repeated_text" if letters_in(key) >= settings.min_letters else "common_phrase"
        shared = {"likeness": round(likeness, 2), "others": len(own) + len(alike) - 1}
        firsts = [line.place for line in islice(chain(own, alike), MOST_PLACES + 1)]
        for n, line in enumerate(own):
            places = (firsts[:n] + firsts[n + 1 :])[:MOST_PLACES]
            found[line.id, name] = {**shared, "places": places}
    return found


def _sentences(keys: Iterable[str], settings: RepeatSettings) -> list[str]:
    return [key for key in keys if letters_in(key) >= settings.min_letters]
