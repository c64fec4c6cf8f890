"""Making an input only once."""

import shutil
from collections.abc import Callable
from pathlib import Path


def kept(folder: Path, fill: Callable[[Path], None]) -> Path:
    """Filled unless it is there already. One that was stopped half-way does not count."""
    if folder.exists():
        return folder

    partial = folder.with_name(f"{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    fill(partial)
    return partial.rename(folder)
