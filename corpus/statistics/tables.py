"""Every table of statistics. Each is a function of a census, listed in TABLES."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from django.db.models import Sum

from corpus import accounting
from corpus.pipeline import histograms, resources
from corpus.pipeline.reasons import Reason
from corpus.pipeline.splits import DEV, TEST, TRAIN
from corpus.pipeline.subsets import LABELLED, UNLABELLED
from corpus.statistics.census import Census
from corpus.statistics.scope import ANY, EVERY_SPLIT, NO_LANGUAGE, NONE
from corpus.statistics.table import MS_AN_HOUR, Column, Row, Table

_HOURS = Column("hours", "Hours", "hours", "segments")
_SEGMENTS = Column("segments", "Utterances", "count", "segments")
_LANGUAGES = Column("languages", "Languages", "count", "languages")
_NAME = Column("name", "Language", opens="language")
_CODES = (Column("iso639_3", "ISO 639-3"), Column("glottocode", "Glottocode"))
_BY_SPLIT = [
    Column(one, one.capitalize(), "hours", "segments", {"subset": LABELLED, "split": one})
    for one in (TRAIN, DEV, TEST)
]


def languages(census: Census, rows: Iterable[dict[str, Any]] | None = None) -> Table:
    unlabelled = Column(UNLABELLED, "Unlabelled", "hours", "segments", {"subset": UNLABELLED})
    columns = (
        _NAME,
        *_CODES,
        Column("family", "Family"),
        _HOURS,
        *_BY_SPLIT,
        unlabelled,
        _SEGMENTS,
    )
    return Table(
        "languages", "Hours by language", columns, _each(census.languages if rows is None else rows)
    )


def places(census: Census) -> Table:
    located = [row for row in census.languages if row["latitude"] is not None]
    columns = (_NAME, Column("latitude", "Latitude"), Column("longitude", "Longitude"), _HOURS)
    return Table("map", "Where the languages are spoken", columns, _each(located))


def domains(census: Census) -> Table:
    sums = list(census.tallies.values_list("domain").annotate(Sum("clip_ms"), Sum("segments")))
    whole = sum(ms for _, ms, _ in sums) or 1
    rows = [
        Row(
            {"domain": domain},
            {
                "domain": domain,
                "hours": ms / MS_AN_HOUR,
                "share": 100 * ms / whole,
                "segments": count,
            },
        )
        for domain, ms, count in sorted(sums, key=lambda one: (-one[1], one[0]))
    ]
    columns = (
        Column("domain", "Domain"),
        _HOURS,
        Column("share", "Share", "percent", "segments"),
        _SEGMENTS,
    )
    return Table("domains", "Hours by domain", columns, rows)


def families(census: Census) -> Table:
    members = defaultdict(list)
    for row in census.languages:
        members[row["family"]].append(row)

    rows = [
        Row({"family": family or NONE}, {"family": family or "None known", **_sums(own)})
        for family, own in members.items()
    ]
    rows.sort(key=lambda row: -row.values["hours"])
    columns = (Column("family", "Family", opens="family"), _HOURS, _LANGUAGES, _SEGMENTS)
    return Table("families", "Hours by family", columns, rows)


def splits(census: Census) -> Table:
    grouped = defaultdict(list)
    for code, subset, split, ms, segments in census.places:
        grouped[subset, split or NONE].append(
            {"code": code, "hours": ms / MS_AN_HOUR, "segments": segments}
        )

    rows = []
    for subset, split in sorted(grouped, key=lambda one: (one[0], EVERY_SPLIT.index(one[1]))):
        place = {"subset": subset, "split": split}
        rows.append(Row(place, place | _sums(grouped[subset, split])))
    columns = (Column("subset", "Subset"), Column("split", "Split"), _LANGUAGES, _SEGMENTS, _HOURS)
    return Table("splits", "Subsets and splits", columns, rows)


def resource_bins(census: Census) -> Table:
    rows = []
    for name, label in resources.LABELS.items():
        own = [row for row in census.named_languages if row["bin"] == name]
        train = sum(row[TRAIN] for row in own)
        rows.append(Row({"bin": name}, {"bin": label, "languages": len(own), TRAIN: train}))

    columns = (
        Column("bin", "Training data"),
        _LANGUAGES,
        Column(TRAIN, "Training hours", "hours", "languages"),
    )
    return Table("bins", "Resource bins", columns, rows)


def pivots(census: Census) -> Table:
    by_code = {row["code"]: row for row in census.named_languages}
    candidates = [
        resources.Candidate(
            code, row["family"], bool(row["iso639_3"]), row["bin"], round(row[TEST] * MS_AN_HOUR)
        )
        for code, row in by_code.items()
    ]
    chosen = sorted(
        map(by_code.__getitem__, resources.pivots(candidates)), key=lambda row: -row[TRAIN]
    )
    columns = (_NAME, _CODES[0], Column("family", "Family"), Column("bin", "Bin"), *_BY_SPLIT)
    return Table("pivots", "Pivot languages", columns, _each(chosen))


def coverage(census: Census) -> Table:
    rows = []
    for name in census.models:
        missed = [row for row in census.named_languages if name not in row["covered_by"]]
        rows.append(Row({"not_covered_by": name}, {"model": name, **_sums(missed)}))

    columns = (
        Column("model", "Model"),
        replace(_LANGUAGES, label="Languages that it lacks"),
        Column("hours", "Their hours", "hours", "languages"),
    )
    return Table("coverage", "Coverage by existing models", columns, rows)


def distribution(measure: histograms.Measure, census: Census) -> Table:
    rows = [
        Row(
            {f"{measure.name}_from": within.least, f"{measure.name}_below": within.below},
            {"range": within.label, "segments": count},
        )
        for within, count in histograms.by_range(census.histogram, measure)
    ]
    columns = (Column("range", f"{measure.label}, in {measure.unit}"), _SEGMENTS)
    return Table(measure.name, measure.label, columns, rows)


def funnel(census: Census) -> Table:
    """In recordings' time, so people who speak at once count once. Never for outsiders."""
    account = accounting.account_of(replace(census.scope, outcome="").tallies(census.user))
    left = account.ms_in

    def row(outcome: str, label: str, ms: int) -> Row:
        values = {"step": label, "hours": ms / MS_AN_HOUR, "left": left / MS_AN_HOUR}
        return Row({"outcome": outcome}, values)

    rows = [row(ANY, "Ingested", left)]
    for line in account.left_out:
        left -= line.ms
        rows.append(row(line.reason.value, line.reason.label, -line.ms))
    rows.append(
        row(Reason.READY.value, "Released" if census.scope.release else Reason.READY.label, left)
    )

    columns = (
        Column("step", "Step"),
        replace(_HOURS, opens="recordings"),
        Column("left", "Left", "hours"),
    )
    return Table(
        "funnel", "From hours ingested to hours released", columns, rows if account.ms_in else []
    )


TABLES: dict[str, Callable[[Census], Table]] = {
    "map": places,
    "domains": domains,
    "families": families,
    "splits": splits,
    "languages": languages,
    "bins": resource_bins,
    "pivots": pivots,
    "coverage": coverage,
    **{measure.name: partial(distribution, measure) for measure in histograms.MEASURES},
    "funnel": funnel,
}


def _each(rows: Iterable[dict[str, Any]]) -> list[Row]:
    return [Row({"language": row["code"]}, row) for row in rows]


def _sums(rows: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "hours": sum(row["hours"] for row in rows),
        "segments": sum(row["segments"] for row in rows),
        "languages": sum(row["code"] not in NO_LANGUAGE for row in rows),
    }
