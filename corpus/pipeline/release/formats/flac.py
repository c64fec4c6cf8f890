"""A FLAC file for each clip, and one CSV file for them all."""

import csv
import io
from collections.abc import Iterable, Iterator
from functools import lru_cache

from corpus.pipeline.release.layout import Layout, Line, Sound
from corpus.pipeline.spreadsheets import as_text

LOADING = r"""`metadata.csv` has a row for each clip. `file_name` leads from here to its audio.

```python
import csv
import re
from pathlib import Path

import soundfile

folder = Path("path/to/this/folder")
guard = re.compile(r"^'(?='*[-=+@\t\r]+[^-=+@])")  # keeps a spreadsheet from running the cell
with open(folder / "metadata.csv", encoding="utf-8-sig", newline="") as file:
    rows = [{name: guard.sub("", row[name]) for name in row} for row in csv.DictReader(file)]

clips = [row for row in rows if (row["language"], row["split"]) == ("$language", "$split")]
samples, rate = soundfile.read(folder / clips[0]["file_name"])
```
"""

_CSV = "metadata.csv"


def _lists(sounds: Iterable[Sound]) -> Iterator[Line]:
    # Excel needs the byte order mark. It spoils the first heading for readers that do not expect
    # it, so the first column is one that they can do without.
    names: list[str] = []
    for number, sound in enumerate(sounds, 1):
        clip = sound.first.clip
        if not names:
            names = list(clip)
            yield _CSV, "\ufeff" + _row(["row", "file_name", *names])
        yield _CSV, _row([number, sound.path, *map(clip.get, names)])


def _row(cells: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow([_guarded(cell) if isinstance(cell, str) else cell for cell in cells])
    return line.getvalue().removesuffix("\r\n")


@lru_cache  # most cells repeat the row above
def _guarded(cell: str) -> str:
    """An apostrophe is often a letter. So `'=a` is guarded too, and a guard can be taken off."""
    bare = cell.lstrip("'")
    return cell if as_text(bare) == bare else f"'{cell}"


LAYOUT = Layout(_lists, unfit=lambda entry: "")
