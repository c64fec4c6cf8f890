"""One collection's segments, with the totals, passages and lexicon that a build would give them."""

from typing import Any

import numpy as np
import pyarrow as pa
from django.db import transaction
from numpy.typing import NDArray

from benchmarks.paper.catalogue import Planned
from benchmarks.paper.loading import load
from benchmarks.paper.words import Tongue
from corpus.flags.counting import Counts, replace_flags
from corpus.models import Recording, Segment, SegmentText, Total
from corpus.pipeline import histograms
from corpus.pipeline.flags import HELD_BACK, concern
from corpus.pipeline.subsets import LABELLED, UNLABELLED
from corpus.rows import update
from corpus.search.index import passages_of, replace_passages
from corpus.tallies.keeping import Sum, replace_totals

_MEAN_MS = {True: 2760, False: 5045}  # the paper's, with and without text
_MS_A_WORD = 450

Columns = dict[str, NDArray[Any]]


def fill(
    planned: list[Planned], first_id: int, own: Tongue, contact: Tongue, random: np.random.Generator
) -> pa.Table:
    """Returns its rows of a manifest."""
    parts = [_columns(one, own, contact, random) for one in planned]
    rows = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    rows["id"] = first_id + np.arange(len(rows["recording"]))

    table = pa.table({name: pa.array(values, from_pandas=True) for name, values in rows.items()})
    table = table.set_column(
        table.column_names.index("tier"), "tier", pa.array(rows["tier"], mask=rows["tier"] == 0)
    )
    load(Segment, table.drop_columns(["text", "translation"]))
    labelled = table.filter(rows["subset"] == LABELLED).select(["id", "text", "translation"])
    load(SegmentText, labelled.rename_columns(["segment", "text", "translation"]))

    lines, totals, durations, flags = {}, {}, {}, []
    for one, part in zip(planned, parts, strict=True):
        pk, ids = one.recording.pk, range(first_id, first_id + one.segments)
        first_id += one.segments
        if one.is_labelled:
            lines[pk] = zip(ids, part["text"], part["translation"], strict=True)
        durations[pk] = [int(part["end_ms"][-1]) + 1000]
        totals[pk] = _totals(part, durations[pk][0])
        flags += _flags(one, int((part["reason"] == "no_speech").sum()))

    with transaction.atomic():
        replace_passages([], passages_of(lines))
        update(Recording, ["duration_ms"], durations)
        replace_totals(totals)
        replace_flags([], flags)
    return _manifest(planned, table)


def _columns(one: Planned, own: Tongue, contact: Tongue, random: np.random.Generator) -> Columns:
    count, spread = one.segments, 0.6
    lengths = _MEAN_MS[one.is_labelled] * random.lognormal(-(spread**2) / 2, spread, count)
    lengths = lengths.clip(301, 30_000).astype(np.int64)
    ends = np.cumsum(lengths + random.integers(50, 1500, count))

    texts = translations = np.full(count, "", object)
    if one.is_labelled:
        words = 1 + random.poisson(lengths / _MS_A_WORD * 0.85)
        texts = own.lines(words).to_numpy(zero_copy_only=False)
        if random.random() < 0.8:
            translations = contact.lines(words + 1).to_numpy(zero_copy_only=False)

    rates = (
        map(histograms.speaking_rate, texts, lengths.tolist())
        if one.is_labelled
        else [None] * count
    )
    is_doubtful = (random.random(count) < 0.02) & one.is_labelled
    return {
        "recording": np.full(count, one.recording.pk),
        "subset": np.full(count, LABELLED if one.is_labelled else UNLABELLED, object),
        "tier": np.full(count, one.tier.pk if one.tier else 0),
        "speaker": random.choice([speaker.pk for speaker in one.speakers], count),
        "start_ms": ends - lengths,
        "end_ms": ends,
        "digest": np.full(count, one.recording.key, object),
        "overlaps": random.random(count) < 0.05,
        "has_speech": ~is_doubtful,
        "reason": np.where(is_doubtful, "no_speech", "ready").astype(object),
        "snr": random.normal(random.normal(28, 11), 5, count).round(1),
        "c50": random.normal(random.normal(32, 13), 4, count).round(1),
        "rate": np.array(list(rates), float),
        "text": texts,
        "translation": translations,
    }


def _totals(part: Columns, duration_ms: int) -> list[Sum]:
    """Its own arithmetic, which the benchmark's recounts then hold against Tiercel's."""
    lengths = part["end_ms"] - part["start_ms"]
    measures = {**part, "duration": lengths / 1000}

    totals = []
    for reason in ("ready", "no_speech"):
        if (chosen := part["reason"] == reason).any():
            counts = []
            for measure in histograms.MEASURES:
                values = measures[measure.name][chosen]
                bins = np.searchsorted(measure.edges, values[~np.isnan(values)], "right")
                counts += np.bincount(bins, minlength=histograms.BINS).tolist()

            ms = int(lengths[chosen].sum())
            used = histograms.bins_in_use(counts)
            used |= Total.FLAG_BITS["overlap"] * bool(part["overlaps"][chosen].any())
            totals.append(
                Sum(
                    part["subset"][0],
                    reason,
                    ms,
                    int(chosen.sum()),
                    ms,
                    used,
                    histograms.packed(counts),
                )
            )

    rest = "between" if part["subset"][0] == LABELLED else "silence"
    return [*totals, Sum("", rest, duration_ms - int(lengths.sum()), 0, 0, 0, b"")]


def _flags(one: Planned, silent: int) -> Counts:
    place = (one.recording.pk, one.recording.session.collection_id, LABELLED)
    counts = (one.segments, silent, silent, concern(silent, one.segments))
    return [(*place, name, *counts) for name in (HELD_BACK, "no_speech") if silent]


def _manifest(planned: list[Planned], segments: pa.Table) -> pa.Table:
    owner = np.repeat(np.arange(len(planned)), [one.segments for one in planned])
    shared = {
        "audio_filepath": [one.recording.file.path for one in planned],
        "language": [one.recording.language_name for one in planned],
        "domain": [str(one.recording.domain) for one in planned],
        "collection": [one.recording.session.collection.name for one in planned],
        "split": [str(one.recording.session.split) for one in planned],
    }
    start, end = (segments[name].to_numpy() / 1000 for name in ("start_ms", "end_ms"))
    own = ("subset", "speaker", "text", "translation", "snr", "c50")
    return pa.table(
        {name: pa.array(values).take(owner) for name, values in shared.items()}
        | {"offset": start, "duration": (end - start).round(3)}
        | {name: segments[name] for name in own}
    )
