"""The dataset card: `README.md`, whose header tells `datasets` which shards to load."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import msgspec
import yaml

from corpus.pipeline.languages import CREDIT
from corpus.pipeline.release.columns import columns
from corpus.pipeline.release.formats import PARQUET, loading_section
from corpus.pipeline.release.manifest import Manifest, ShardEntry
from corpus.pipeline.settings import Settings
from corpus.pipeline.splits import SPLITS

_MOST_IDS = 3  # every clip carries its own

_BODY = """\
# Speech corpus

Clips of field recordings, made with Tiercel. Labelled clips are cut at their transcriptions.
Unlabelled ones are single-speaker turns, found by a model.
`manifest.json` leads to the SHA-256 checksum of each file, and `tiercel verify` checks them all.

## Loading

{loading}

## Languages

{languages}

## Splits

{splits}

Sessions are split {shares} within each language. A language whose dev set would be under
{settings.splits.min_dev_minutes:g} minutes is train-only. A speaker may be in more than one split.

## Terms

Each collection keeps its own terms, and each clip carries them.
To have material removed, ask its collection's steward.

{terms}

## Columns

{columns}

## Audio

Gain brings each clip toward {settings.audio.target_rms_dbfs:g} dBFS RMS, by at most
{settings.audio.max_gain_db:g} dB, and peaks are held to {settings.audio.peak_dbfs:g} dBFS.
Nothing is denoised.
{quality}
## Credit

{credit}
"""

_QUALITY = """
The CSV files in `quality/` give estimates of SNR and C50 in dB, for each clip and for its whole
recording. Join them to the clips by `id`.
"""


def dataset_card(manifest: Manifest) -> str:
    settings = msgspec.convert(manifest.settings, Settings)
    header: dict[str, object] = {
        "task_categories": ["automatic-speech-recognition"],
        "language": sorted({language.iso639_3 for language in manifest.languages} - {""}),
    }
    if manifest.data_format == PARQUET:
        header["configs"] = _configs(manifest.shards)

    dev, test = settings.splits.dev_share, settings.splits.test_share
    body = _BODY.format(
        settings=settings,
        loading=loading_section(manifest),
        shares="/".join(f"{100 * share:g}" for share in (1 - dev - test, dev, test)),
        languages=_languages(manifest),
        splits=_splits(manifest.shards),
        terms=_terms(manifest),
        columns=_table(
            ["Column", "Holds"], ([f"`{one.name}`", one.meaning] for one in columns(settings))
        ),
        quality=_QUALITY if manifest.tables else "",
        credit=CREDIT,
    )
    return f"---\n{yaml.safe_dump(header, sort_keys=False)}---\n\n{body}"


def _configs(shards: Sequence[ShardEntry]) -> list[dict[str, object]]:
    """Each shard is named, so `datasets` never takes a rebuilt folder for the one in its cache."""
    paths: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for shard in shards:
        for name in ("default", shard.subset, shard.language):
            paths[name][shard.split].append(shard.path)

    return [
        {
            "config_name": name,
            "data_files": [{"split": one, "path": own[one]} for one in SPLITS if one in own],
        }
        for name, own in paths.items()
    ]


def _languages(manifest: Manifest) -> str:
    rows = (
        _plain(one.code, one.name, ", ".join(one.deposited_as), one.glottocode, one.family)
        for one in manifest.languages
    )
    return _table(["Code", "Name", "Deposited as", "Glottocode", "Family"], rows)


def _splits(shards: Sequence[ShardEntry]) -> str:
    groups = defaultdict(list)
    for shard in shards:
        groups[shard.language, shard.subset, shard.split].append(shard)

    rows = (
        [
            *place,
            f"{sum(shard.clips for shard in own):,}",
            f"{sum(shard.milliseconds for shard in own) / 3_600_000:.3f}",
        ]
        for place, own in groups.items()
    )
    return _table(["Language", "Subset", "Split", "Clips", "Hours"], rows)


def _terms(manifest: Manifest) -> str:
    rows = []
    for one in manifest.collections:
        ids = one.permanent_ids
        listed = ", ".join(ids) if len(ids) <= _MOST_IDS else f"{len(ids)}; see each clip"
        systems = ", ".join(one.writing_systems)
        rows.append(_plain(one.collection, one.licence, one.access, one.steward, listed, systems))

    headings = ["Collection", "Licence", "Access", "Steward", "Permanent id", "Writing system"]
    return _table(headings, rows)


def _plain(*cells: str) -> list[str]:
    """Users' text stays text in Markdown."""
    return [re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", " ".join(cell.split())) for cell in cells]


def _table(headings: list[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
