"""Reading one release's clips, from the home's store or from a folder in any format."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import msgspec

from corpus import home
from corpus.models import Release
from corpus.pipeline.errors import Refusal
from corpus.pipeline.languages import name_key
from corpus.pipeline.normalising import DEFAULT_RULES, normalise
from corpus.pipeline.release import paths
from corpus.pipeline.release.card_terms import fingerprint
from corpus.pipeline.release.formats import PARQUET
from corpus.pipeline.release.index import AudioFile, read_index
from corpus.pipeline.release.manifest import Manifest, ShardEntry
from corpus.pipeline.splits import MULTI
from corpus.pipeline.subsets import LABELLED
from corpus.releasing.exports import manifest_in
from experiments.runs.clips import Clip
from experiments.runs.models import Run

_MOST_NAMED = 20


@dataclass(frozen=True)
class Source:
    """One of the two is given."""

    release: Release | None = None
    folder: Path | None = None

    @classmethod
    def of(cls, run: Run) -> "Source":
        if not (run.release or run.folder):
            raise Refusal("Its release is no longer in this home.")
        return cls(run.release) if run.release else cls(folder=Path(run.folder))

    @classmethod
    def named(cls, given: str) -> "Source":
        """By its folder or, in this home, by its name or number. A name means its last version."""
        path = Path(given).expanduser()
        if path.name == paths.MANIFEST:
            path = path.parent
        if given and (path / paths.MANIFEST).exists():
            return cls.in_folder(path.resolve())

        releases = Release.objects.order_by("pk")
        number = given.lower().removeprefix("v")
        if number.isascii() and number.isdigit() and len(number) < 10:
            found = list(releases.filter(version=int(number)))
        else:
            named = releases.filter(name=given) if given else releases.none()
            found = list({one.archive_id: one for one in named}.values())

        if len(found) > 1:
            raise Refusal(f"Several archives have a release {given}. Give its folder instead.")
        if found:
            return cls(found[0])
        if path.exists():
            return cls.in_folder(path.resolve())
        raise Refusal(
            f"{given} is neither a release's folder, nor its name or number in this home."
        )

    @classmethod
    def in_folder(cls, folder: Path) -> "Source":
        """The stored release that it is a copy of, if the home has one."""
        source = cls(folder=folder)
        first = [one.parquet_sha256 or one.sha256 for one in source.manifest.shards[:1]]
        for release in Release.objects.filter(shards__sha256__in=first).order_by("-pk"):
            stored = cls(release)
            if (stored.fingerprint, release.is_private) == (
                source.fingerprint,
                source.manifest.not_for_distribution,
            ) and all(stored._file(shard).exists() for shard in stored.manifest.shards):
                return stored
        return source

    @cached_property
    def manifest(self) -> Manifest:
        from corpus.pipeline.release.verifying import open_release

        return manifest_in(self.release) if self.release else open_release(self._root)

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.manifest)

    def languages(self, wanted: Sequence[str] = ()) -> list[str]:
        """Codes, for codes or names. By default all that are labelled, and were downloaded."""
        labelled = [shard for shard in self.manifest.shards if shard.subset == LABELLED]
        wanted = [name for name in wanted if name.strip()]
        if not wanted:
            present = [shard for shard in labelled if self._file(shard).exists()] or labelled
            single = [shard for shard in present if shard.split != MULTI] or present
            if not single:
                raise Refusal("This release has no labelled clips.")
            return sorted({shard.language for shard in single})

        codes = sorted({shard.language for shard in labelled})
        names: list[str] = []
        for given in wanted:  # a name may have a comma in it, but a list of codes is none
            parts = re.split(r"[\s,;]+", given.strip().lower())
            names += parts if set(parts) <= set(codes) else [given]
        return sorted({self._code_of(name, codes) for name in names})

    def shards(self, languages: Collection[str], subset: str = LABELLED) -> list[ShardEntry]:
        shards = self.manifest.shards
        return [one for one in shards if one.subset == subset and one.language in languages]

    def clips(self, shard: ShardEntry) -> list[Clip]:
        """Their text is the normalised one."""
        from corpus.pipeline.release.parquet import read_rows

        with self._reading(shard) as file:
            if self.manifest.data_format == PARQUET:
                import pyarrow.parquet as pq

                columns = [name for name in pq.read_schema(file).names if name != "audio"]
                rows = list(read_rows(file, columns))
            else:
                rows = [entry.clip for entry in read_index(file)]

            for row in rows:
                if not paths.CLIP_ID.fullmatch(row["id"]):
                    raise ValueError("It has an id that no clip has.")
                if "text_normalised" not in row:  # a shard of version 0.1.0
                    row["text_normalised"] = normalise(row["text"], DEFAULT_RULES)
                row.update(text=row["text_normalised"], language=shard.language, split=shard.split)
            return msgspec.convert(rows, list[Clip])

    def sounds(self, shard: ShardEntry) -> Iterator[tuple[str, bytes]]:
        """Each clip's id, and its sound as FLAC."""
        from corpus.pipeline.release.parquet import read_rows
        from corpus.pipeline.release.sounds import decoded, encoded

        @lru_cache(maxsize=2)
        def content(audio: AudioFile) -> bytes:
            return self._verified(audio.path, audio.sha256).read_bytes()

        with self._reading(shard) as file:
            self._verified(file.relative_to(self._root).as_posix(), shard.sha256)
            if self.manifest.data_format == PARQUET:
                for row in read_rows(file, ["id", "audio"]):
                    yield row["id"], row["audio"]["bytes"]
            else:
                for entry in read_index(file):
                    samples = decoded(content(entry.file), entry.offset, entry.samples)
                    yield entry.id, encoded(samples, entry.rate, "flac")

    @property
    def _root(self) -> Path:
        return self.folder or (home.folder() / "shards").resolve()

    def _file(self, shard: ShardEntry) -> Path:
        if self.release:
            return self._root / f"{shard.sha256}.parquet"
        if not (paths.SHARD.fullmatch(shard.path) or paths.INDEX.fullmatch(shard.path)):
            raise Refusal(f"The manifest in {self.folder} names a file that no release has.")
        return self._root / shard.path

    def _code_of(self, name: str, codes: list[str]) -> str:
        found = [code for code in codes if code.lower() == name.strip().lower()] or [
            one.code
            for one in self.manifest.languages
            if one.code in codes
            and name_key(name) in map(name_key, (one.name, one.glottocode, *one.deposited_as))
        ]
        if len(found) == 1:
            return found[0]

        listed = ", ".join((found or codes)[:_MOST_NAMED]) or "none"
        cause = "several languages called" if found else "no labelled clips in"
        raise Refusal(f"This release has {cause} “{name}”. Its codes: {listed}.")

    def _verified(self, path: str, sha256: str) -> Path:
        from corpus.pipeline.release.verifying import fault_of

        if fault := fault_of(self._root, path, sha256):
            raise self._refusal(self._root / path, fault)
        return self._root / path

    @contextmanager
    def _reading(self, shard: ShardEntry) -> Iterator[Path]:
        from pyarrow import ArrowException
        from soundfile import SoundFileError

        file = self._file(shard)
        if not file.is_file():
            raise self._refusal(file, "is missing")
        try:
            yield file
        except (
            ArrowException,
            SoundFileError,
            LookupError,
            OSError,
            TypeError,
            ValueError,
        ) as error:
            raise self._refusal(file, "is damaged") from error

    def _refusal(self, file: Path, fault: str) -> Refusal:
        return Refusal(f"{file} {fault}. {'Build' if self.release else 'Download'} it again.")
