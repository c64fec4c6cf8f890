"""Find the dev and test text that train has too, while the clips are being cut.

Splits are not known any sooner. A language is done again only when its released lines change.
"""

from collections import Counter, defaultdict
from itertools import islice
from typing import Any

from django.db.models import QuerySet

from corpus import algorithms, repeats
from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import Block, Build, Job, Recording, Segment
from corpus.models.statistics import SharedText
from corpus.pipeline.checks.found.texts import IN_TRAINING
from corpus.pipeline.digests import digest
from corpus.pipeline.repeats.finding import find_in_training
from corpus.pipeline.repeats.lines import MOST_PLACES, Found, Written
from corpus.pipeline.splits import HELD_OUT, TRAIN
from corpus.pipeline.subsets import LABELLED
from corpus.releasing.choosing import Choice
from corpus.releasing.orders import recipe_of
from corpus.releasing.sieve import Sieve
from corpus.rows import by_ids
from corpus.segments.findings import record_findings

_BATCH_CLIPS = 50_000


def plan(build: Build, choice: Choice) -> Commit:
    splits: dict[str, dict[int, str]] = defaultdict(dict)
    clips = Counter[str]()
    for part in choice.parts:
        if part.subset == LABELLED:
            splits[part.language][part.recording.pk] = choice.split_of(part)
            clips[part.language] += part.clips

    tested = {code: own for code, own in splits.items() if set(own.values()) & set(HELD_OUT)}
    stored = SharedText.objects.filter(archive=build.archive, name=recipe_of(build).name)
    done = dict(stored.values_list("language", "inputs"))
    if not tested and not done:
        return lambda: None

    texts = defaultdict(list)
    blocks = Block.objects.filter(recording__archive=build.archive, subset=LABELLED)
    columns = ("recording", "recording__segmented", "recording__session__collection", "digest")
    for pk, *text in blocks.order_by("recording", "index").values_list(*columns):
        texts[pk].append(text)

    method = (algorithms.TEXT_CHECKS, build.settings.repeats, choice.sieve)
    stale = []
    for code, own in sorted(tested.items()):
        inputs = digest(method, [(pk, split, texts[pk]) for pk, split in own.items()])
        if done.get(code) != inputs:
            stale.append(([code, inputs, list(own.items())], clips[code]))

    gone = set() if recipe_of(build).name else _no_longer_held_out(build, tested)

    def commit() -> None:
        stored.exclude(language__in=tested).delete()
        record_findings(gone, [IN_TRAINING.name], {})
        queue.enqueue(build, "overlap", queue.batched(stale, _BATCH_CLIPS))

    return commit


def overlap(job: Job) -> Commit:
    build, name = job.build, recipe_of(job.build).name
    counted, held_out = [], []
    found: Found = {}
    for code, inputs, pairs in job.items:
        splits = dict(pairs)
        counts, own = _compared(build, splits)
        counted.append((code, {"inputs": inputs, **counts}))
        found |= own
        held_out += [pk for pk, split in splits.items() if split in HELD_OUT]

    def commit() -> None:
        for code, values in counted:
            SharedText.objects.update_or_create(
                values, archive=build.archive, name=name, language=code
            )
        if not name:  # segments show how they stand in the main release
            record_findings(held_out, [IN_TRAINING.name], found)

    return commit


def _compared(build: Build, splits: dict[int, str]) -> tuple[dict[str, int], Found]:
    """A held-out line that is held back is compared too, or its finding could come and go."""
    sieve = Sieve.of(build)
    collections: dict[int, int] = {}
    trained: list[Written] = []
    held_out: list[Written] = []
    released = set()
    for recordings in by_ids(build.archive.recordings.all(), splits):
        collections |= dict(recordings.values_list("pk", "session__collection"))
        for row in _rows(sieve.segments(), recordings):
            if sieve.keeps(row.speaker, splits[row.recording]):
                released.add(row.pk)
                trained += [repeats.written(row)] if splits[row.recording] == TRAIN else []

    tested = [pk for pk, split in splits.items() if split in HELD_OUT]
    for recordings in by_ids(build.archive.recordings.all(), tested):
        held_out += map(repeats.written, _rows(Segment.objects.filter(fault=""), recordings))

    matches = find_in_training(held_out, trained, build.settings.repeats)
    counts = dict.fromkeys(("clips", "same", "alike", "short"), 0)
    found: Found = {}
    for line in held_out:
        counts["clips"] += line.id in released
        if line.id in matches:
            kind, likeness, others = matches[line.id]
            counts[kind] += line.id in released

            home = collections[line.recording]
            near = (one.place for one in others[:100] if collections[one.recording] == home)
            found[line.id, IN_TRAINING.name] = {
                "likeness": round(likeness, 2),
                "others": len(others),
                "places": list(islice(near, MOST_PLACES)),
            }
    return counts, found


def _rows(segments: QuerySet[Any], recordings: QuerySet[Recording]) -> QuerySet[Any]:
    own = segments.filter(recording__in=recordings, subset=LABELLED)
    return own.order_by("recording", "start_ms").values_list(*repeats.WRITTEN, named=True)


def _no_longer_held_out(build: Build, tested: dict[str, dict[int, str]]) -> set[int]:
    """A recording may have left the release, or been given another split."""
    flagged = build.archive.recordings.filter(findings__name=IN_TRAINING.name)
    held_out = {pk for own in tested.values() for pk, split in own.items() if split in HELD_OUT}
    return set(flagged.values_list("pk", flat=True).distinct()) - held_out
