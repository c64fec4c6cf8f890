"""What a case is given: the data, folders to work in, and the homes that several cases share."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.inputs.short_sessions import short_sessions
from benchmarks.inputs.talks import talks
from benchmarks.speed.homes import Home
from benchmarks.speed.timing import Took, peer, warm

CORPUS_HOURS = 10  # cases of this size share one build
LABELLED = ("--only", "labelled")  # the script estimates no SNR or C50, and diarizes nothing


@dataclass(frozen=True)
class Built:
    archive: Path
    home: Home
    first: Took


@dataclass
class Bench:
    data: Path
    work: Path  # keeps the inputs from run to run
    scratch: Path  # lasts for this run
    is_larger: bool = True  # what says nothing of growth need not be measured on the smaller input
    _built: dict[Path, Built] = field(default_factory=dict)

    @contextmanager
    def folder(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self.scratch) as name:
            yield Path(name)

    def sessions(self, count: float) -> Built:
        whole = max(1, round(count))
        archive = short_sessions(self.data, self.work / f"sessions-{whole}", whole)
        return self.built(archive, *LABELLED)

    def corpus(self, hours: float) -> Built:
        """All transcribed, and built with the default options."""
        return self.built(talks(self.data, self.work, round(60 * hours, 3)))

    def built(self, archive: Path, *options: str) -> Built:
        if archive not in self._built:
            home = Home(Path(tempfile.mkdtemp(dir=self.scratch)))
            warm(archive)
            self._built[archive] = Built(archive, home, home.build(archive, *options))
        return self._built[archive]

    def chore(self, name: str, source: Path, *more: object) -> Took:
        """One of those in `peers/chores.py` that write something, which is then deleted."""
        with self.folder() as folder:
            return peer("chores", name, source, folder / "out", *more)

    def forget(self, built: Built) -> None:
        shutil.rmtree(self._built.pop(built.archive).home.folder.parent)
