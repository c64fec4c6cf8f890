"""The formats of a release, one module each. This one is quick to import."""

import pkgutil
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING

from corpus.pipeline.errors import Refusal

if TYPE_CHECKING:
    from corpus.pipeline.release.manifest import Manifest

PARQUET = "parquet"
FORMATS = (PARQUET, *(one.name for one in pkgutil.iter_modules(__path__) if one.name != PARQUET))


def export(format: str, out: Path, manifest: "Manifest", stored: Mapping[str, Path]) -> None:
    """Bring `out` up to a stored release. `stored` has each shard and table by its checksum."""
    from corpus.pipeline.release.folder import write_release

    if format not in FORMATS:
        raise Refusal(f"There is no format {format!r}. Choose one of: {', '.join(FORMATS)}.")
    write_release(out, manifest, stored)


def loading_section(manifest: "Manifest") -> str:
    """For the card, in Markdown."""
    if not manifest.shards:
        return "Every clip has been removed."

    first = manifest.shards[0]
    text = import_module(f"{__name__}.{manifest.data_format}").LOADING
    return Template(text).substitute(language=first.language, split=first.split).rstrip()
