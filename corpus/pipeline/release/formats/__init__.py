"""The formats of a release, one module each. This one is quick to import.

A module's docstring says in its first sentence what the format is, for the download page.
It has `LOADING`, the card's section on how to load it, in which `$language`, `$split` and
`$folder` stand for an example. Each but Parquet has a `LAYOUT` too.
"""

import pkgutil
from collections import Counter
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from string import Template
from types import ModuleType
from typing import TYPE_CHECKING

from corpus.pipeline.errors import Refusal
from corpus.pipeline.release.paths import data_folder

if TYPE_CHECKING:
    from corpus.pipeline.release.layout import Layout
    from corpus.pipeline.release.manifest import Manifest

PARQUET = "parquet"
FORMATS = (PARQUET, *(one.name for one in pkgutil.iter_modules(__path__) if one.name != PARQUET))

_INDEX = """
The files in `clips/` have a JSON line for each clip, with every column below, its terms among
them, and the path and checksum of its audio. A `left-out.txt` names the clips that a list cannot
hold, such as those whose text is all markup, each with its reason. Hugging Face `datasets`
needs the `parquet` format: given this folder, it loads no sound.
"""


def export(format: str, out: Path, manifest: "Manifest", stored: Mapping[str, Path]) -> None:
    """Bring `out` up to a stored release. `stored` has each shard and table by its checksum."""
    if format == PARQUET:
        from corpus.pipeline.release.folder import write_release

        write_release(out, manifest, stored)
    else:
        from corpus.pipeline.release.converting import convert

        convert(format, out, manifest, stored)


def layout_of(format: str) -> "Layout":
    layout: Layout = _module(format).LAYOUT
    return layout


def description(format: str) -> str:
    return (_module(format).__doc__ or "").partition(".")[0]


def loading_section(manifest: "Manifest") -> str:
    """For the card, in Markdown."""
    if not manifest.shards:
        return "Every clip has been removed."

    clips: Counter[str] = Counter()
    for shard in manifest.shards:
        clips[shard.language] += shard.clips

    first = min(
        manifest.shards, key=lambda one: (one.subset, one.split != "train", -clips[one.language])
    )
    folder = data_folder(first.subset, first.language, first.split)
    text = _module(manifest.data_format).LOADING
    if manifest.data_format != PARQUET:
        text += _INDEX
    example = {"language": first.language, "split": first.split, "folder": folder}
    return Template(text).safe_substitute(example).rstrip()


def _module(format: str) -> ModuleType:
    if format not in FORMATS:
        raise Refusal(f"There is no format {format!r}. Choose one of: {', '.join(FORMATS)}.")
    return import_module(f"{__name__}.{format}")
