"""The dataset card: `README.md`, whose header tells `datasets` which shards to load."""

from collections import defaultdict
from collections.abc import Sequence

import msgspec
import yaml
from msgspec.structs import astuple

from corpus.pipeline.normalising import RULES
from corpus.pipeline.release.card_terms import credit_section, licence_header, terms_sections
from corpus.pipeline.release.columns import columns
from corpus.pipeline.release.formats import PARQUET, loading_section
from corpus.pipeline.release.manifest import Manifest, ShardEntry
from corpus.pipeline.release.markdown import plain, table
from corpus.pipeline.release.recipe import Recipe, recipe_from
from corpus.pipeline.settings import Settings
from corpus.pipeline.splits import SPLITS
from corpus.pipeline.subsets import LABELLED
from corpus.pipeline.wording import counted, hours

_BODY = """\
# Speech corpus

{warning}{size}, from field recordings, made with Tiercel.
Labelled clips are cut at their transcriptions. Unlabelled ones are single-speaker turns, found by a
model. `manifest.json` leads to the SHA-256 checksum of each file, and `tiercel verify` checks them.

## Loading

{loading}

## Languages

{languages}

## Splits

{splits}

Sessions are split {shares} within each language. A language whose dev set would be under
{settings.splits.min_dev_minutes:g} minutes is train-only. A session keeps its split in later
versions.

{overlap}

{terms}

## Columns

{columns}
{rules}
## Audio

Gain brings each clip toward {settings.audio.target_rms_dbfs:g} dBFS RMS, by at most
{settings.audio.max_gain_db:g} dB, and peaks are held to {settings.audio.peak_dbfs:g} dBFS.
Nothing is denoised.
{tables}
## Settings

{recipe} `manifest.json` has every setting of the method.

{credit}
"""

_PRIVATE = """\
**Not for distribution.** This private release may hold closed material. Do not pass on its files,
or any model or other thing that is made from them.

"""

_NOT_ALIGNED = """
No model has compared the transcripts with their sound, so a clip that is not `checked` may have
another's text.
"""

_TABLES = {
    "quality": """
The CSV files in `quality/` give estimates of SNR and C50 in dB, for each clip and for its whole
recording. Join them to the clips by `id`.
""",
    "alignment": """
The CSV files in `alignment/` say how well each transcript fits its sound, by a CTC model. Join them
to the clips by `id`.
""",
    "words": """
The CSV files in `words/` have a row for each word, with its `start` and `end` in seconds from the
start of its clip. The word is `text[text_start:text_end]` of the clip with that `id`. A CTC model
found these times, and nobody has checked them.
""",
}


def dataset_card(manifest: Manifest) -> str:
    settings = msgspec.convert(manifest.settings, Settings)
    recipe = recipe_from(manifest.recipe)
    header: dict[str, object] = {
        "task_categories": [
            "text-to-speech" if recipe.for_synthesis else "automatic-speech-recognition"
        ],
        "language": sorted({language.iso639_3 for language in manifest.languages} - {""}),
    }
    header |= licence_header(manifest)
    if manifest.data_format == PARQUET:
        header["configs"] = _configs(manifest.shards)

    dev, test = settings.splits.dev_share, settings.splits.test_share
    body = _BODY.format(
        settings=settings,
        loading=loading_section(manifest),
        shares="/".join(f"{100 * share:g}" for share in (1 - dev - test, dev, test)),
        languages=_languages(manifest),
        splits=_splits(manifest.shards),
        warning=_PRIVATE if manifest.not_for_distribution else "",
        size=size_of(manifest),
        overlap=_overlap(manifest) + _text_overlap(manifest),
        terms=terms_sections(manifest),
        columns=_columns(manifest, settings),
        rules=_rules(manifest),
        tables=_tables(manifest),
        recipe=_recipe(recipe),
        credit=credit_section(manifest),
    )
    return f"---\n{yaml.safe_dump(header, sort_keys=False)}---\n\n{body}"


def _tables(manifest: Manifest) -> str:
    folders = {table.path.partition("/")[0] for table in manifest.tables}
    texts = [text for folder, text in _TABLES.items() if folder in folders]
    if "alignment" not in folders and any(one.subset == LABELLED for one in manifest.shards):
        texts.append(_NOT_ALIGNED)
    return "".join(texts)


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
        plain(one.code, one.name, ", ".join(one.deposited_as), one.glottocode, one.family)
        for one in manifest.languages
    )
    return table(["Code", "Name", "Deposited as", "Glottocode", "Family"], rows)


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
    return table(["Language", "Subset", "Split", "Clips", "Hours"], rows)


def size_of(manifest: Manifest) -> str:
    clips = counted(sum(shard.clips for shard in manifest.shards), "clip")
    ms = sum(shard.milliseconds for shard in manifest.shards)
    collections = counted(len({one.collection for one in manifest.collections}), "collection")
    languages = counted(len(manifest.languages), "language")
    return f"{clips}, {hours(ms)} hours, in {languages} and {collections}"


def _overlap(manifest: Manifest) -> str:
    if not manifest.speaker_overlap:
        return ""

    headings = ["Language", "Speakers in dev and test", "Also trained on", "Unidentified"]
    rows = (list(map(str, astuple(one))) for one in manifest.speaker_overlap)
    return (
        f"{table(headings, rows)}\n\nAn unidentified speaker is known only within one session, and "
        "so may be in any split. So may the speakers of unlabelled clips."
    )


def _text_overlap(manifest: Manifest) -> str:
    if not manifest.text_overlap:
        return ""

    headings = ["Language", "Clips in dev and test", "Sentence in train", "Nearly", "Short line"]
    rows = (list(map(str, astuple(one))) for one in manifest.text_overlap)
    return (
        f"\n\n{table(headings, rows)}\n\nThese count the dev and test clips whose text the train "
        "set has too, as it will where sentences were elicited from several people. A model may "
        "score too well on them. Case, accents, punctuation and spaces are not compared."
    )


def _columns(manifest: Manifest, settings: Settings) -> str:
    is_normalised = all(one.text_rules is not None for one in manifest.collections)
    rows = (
        [f"`{one.name}`", one.meaning]
        for one in columns(settings)
        if one.name != "text_normalised" or is_normalised or manifest.data_format != PARQUET
    )
    return table(["Column", "Holds"], rows)


def _rules(manifest: Manifest) -> str:
    users: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for one in manifest.collections:
        if one.text_rules is not None:
            users[one.text_rules].add(one.collection)

    rows = [
        plain(", ".join(sorted(own)), "; ".join(RULES[name].label for name in names) or "None")
        for names, own in sorted(users.items())
    ]
    return f"\n{table(['Collections', 'Rules for `text_normalised`'], rows)}\n" if rows else ""


def _recipe(recipe: Recipe) -> str:
    [asked] = plain(", ".join(recipe.phrases()))
    return f"Its recipe: {asked}." if asked else "Its recipe takes all that may be released."
