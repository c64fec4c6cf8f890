"""An outside test set: sound files, with their text in a list or in a file beside each."""

import os
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from corpus.pipeline.audio.formats import SUFFIXES
from corpus.pipeline.errors import BadFile, Refusal
from corpus.pipeline.files import is_litter, unreadable
from corpus.pipeline.metadata.tables import WORKBOOKS
from corpus.pipeline.scoring.errors import MAX_CHARACTERS, comparable
from corpus.pipeline.scoring.listings import REFERENCES, Row, read_listing
from corpus.pipeline.scoring.naming import Names
from corpus.pipeline.spans import Span
from corpus.pipeline.text import nfc
from corpus.pipeline.text_files import read_text
from corpus.pipeline.times import parse_time
from corpus.pipeline.wording import counted

MAX_FILES = 2_000_000

_LISTS = (".csv", ".tsv", ".json", ".jsonl", ".txt", ".trn", ".text", "", *WORKBOOKS)
_BESIDE = (".txt", ".lab")
_KALDI_TABLES = ("utt2spk", "spk2utt", "utt2dur", "utt2lang", "reco2dur", "segments")
_ADVICE = (
    "Give each sound file a .txt file of the same name, or list them in a CSV file with the "
    "columns `file` and `text`."
)
_SECONDS = re.compile(r"\d{1,6}(?:[.,]\d*)?(?:[eE][-+]?0?\d)?")


@dataclass(frozen=True)
class OutsideClip:
    source: str  # its file's path in the set
    file: Path
    span: Span | None  # all of the file, if none
    text: str
    language: str
    domain: str
    recording: str = ""  # it is none of this home's

    @property
    def id(self) -> str:
        return f"{self.source}@{self.span.start}-{self.span.end}" if self.span else self.source


@dataclass(frozen=True)
class OutsideSet:
    clips: list[OutsideClip]
    notes: list[str]


def read_set(place: Path, language: str) -> OutsideSet:
    """`place` is its folder or its list. `language` is for the lines that name none."""
    folder = place if place.is_dir() else place.parent
    try:
        files = _files_in(folder)
        sounds = {name: file for name, file in files.items() if file.suffix.lower() in SUFFIXES}
        lists = (
            {place: _listed(place, folder, sounds)} if place != folder else _lists(files, sounds)
        )
        rows = [row for own in lists.values() for row in own] or list(_beside(files, sounds))
    except OSError as error:
        raise Refusal(f"{error.filename or place}: {unreadable(error)}") from error

    clips: dict[str, OutsideClip] = {}
    lost = Counter[str]()
    for row in rows:
        if row["clip"] not in sounds:
            lost["whose sound file was not found"] += 1
        elif not comparable(row["text"][:MAX_CHARACTERS]) or len(row["text"]) > MAX_CHARACTERS:
            lost[f"with no text, or over {MAX_CHARACTERS:,} characters"] += 1
        else:
            clip = _clip(row, sounds[row["clip"]], language)
            if clips.setdefault(clip.id, clip).text != clip.text:
                raise Refusal(f"{place} has two different texts for {clip.id}.")

    notes = [f"Left out: {counted(count, 'line')} {why}." for why, count in lost.items()]
    if not clips:
        raise Refusal(" ".join([f"{place} has no sound with text.", *notes, _ADVICE]))
    if place == folder and (silent := len(sounds.keys() - {row["clip"] for row in rows})):
        notes.append(f"Left out: {counted(silent, 'sound file')} with no line of text.")
    return OutsideSet([clips[one] for one in sorted(clips)], notes)


def _files_in(folder: Path) -> dict[str, Path]:
    files = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not is_litter(name))
        for file in (Path(parent, name) for name in sorted(names) if not is_litter(name)):
            if file.is_file():
                files[_name_of(file, folder)] = file
        if len(files) > MAX_FILES:
            raise Refusal(
                f"{folder} holds over {MAX_FILES:,} files. Give the set a folder of its own."
            )
    return files


def _name_of(file: Path, folder: Path) -> str:
    path = file.relative_to(folder) if file.is_relative_to(folder) else file
    return nfc(path.as_posix().encode(errors="replace").decode())


def _listed(file: Path, folder: Path, sounds: dict[str, Path]) -> list[Row]:
    """Of a list that was named outright, which may lead outside its folder."""
    names = Names(sounds)

    def find(name: str) -> str | None:
        path = Path(os.path.normpath(folder / name.replace("\\", "/")))
        if path.suffix.lower() in SUFFIXES and os.path.isfile(path):  # noqa: PTH113 (never raises)
            sounds[_name_of(path, folder)] = path
            return _name_of(path, folder)
        return names.find(name)

    try:
        rows = read_listing(file, REFERENCES, lambda name: bool(find(name)))
    except BadFile as error:
        raise Refusal(f"{file}: {error}") from error
    return [row | {"clip": find(row["clip"]) or ""} for row in rows]


def _lists(files: dict[str, Path], sounds: dict[str, Path]) -> dict[Path, list[Row]]:
    """Those in a folder that name its sound. Beside lists for training, only that for testing."""
    names, stems = Names(sounds), {posixpath.splitext(name)[0].casefold() for name in sounds}

    found: dict[Path, list[Row]] = {}
    faults = []
    for name, file in files.items():
        stem, suffix = posixpath.splitext(name.casefold())
        if suffix not in _LISTS or (stem in stems and suffix in _BESIDE):
            continue

        def find(clip: str, within: str = posixpath.dirname(name)) -> str | None:
            return names.find(posixpath.join(within, clip) if clip else "") or names.find(clip)

        try:
            rows = read_listing(file, REFERENCES, lambda clip: bool(find(clip)))
        except BadFile as error:
            faults.append(f"{file}: {error}")
            continue
        if file.name.lower() not in _KALDI_TABLES and any(find(row["clip"]) for row in rows):
            found[file] = [row | {"clip": find(row["clip"]) or ""} for row in rows]

    if faults and not found and not any(_beside(files, sounds)):
        raise Refusal(faults[0])
    return _one_in_each_folder({f: found[f] for f in found if f.stem.lower() == "test"} or found)


def _one_in_each_folder(lists: dict[Path, list[Row]]) -> dict[Path, list[Row]]:
    by_folder = defaultdict(list)
    for file in lists:
        by_folder[file.parent].append(file.name)
    for folder, names in by_folder.items():
        if len(names) > 1:
            raise Refusal(f"{folder} has several lists: {', '.join(names[:9])}. Name one of them.")
    return lists


def _beside(files: dict[str, Path], sounds: dict[str, Path]) -> Iterator[Row]:
    texts = {
        name.casefold(): file for name, file in files.items() if file.suffix.lower() in _BESIDE
    }
    for name in sounds:
        stems = (posixpath.splitext(name)[0], name)
        near = (texts.get(f"{stem}{suffix}".casefold()) for stem in stems for suffix in _BESIDE)
        if file := next(filter(None, near), None):
            is_long = file.stat().st_size > 4 * MAX_CHARACTERS
            yield {"clip": name, "text": "" if is_long else read_text(file).lstrip("\ufeff")}


def _clip(row: Row, file: Path, language: str) -> OutsideClip:
    start, end, length = (_ms(row, role) for role in ("start", "end", "duration"))
    if end is None and start is not None and length is not None:
        end = start + length
    is_whole = not start and end is None
    if not is_whole and (start is None or end is None or end <= start):
        raise Refusal(f"A line for {row['clip']} needs both a start, and an end after it.")

    return OutsideClip(
        source=row["clip"],
        file=file,
        span=Span(start or 0, end) if end else None,
        text=nfc(" ".join(row["text"].split())),
        language=row.get("language", "").lower() or language,
        domain=row.get("domain", ""),
    )


def _ms(row: Row, role: str) -> int | None:
    """A bare number is seconds."""
    given = row.get(role, "")
    if not given or (role == "duration" and not row.get("start")):
        return None

    ms = (
        round(1000 * float(given.replace(",", ".")))
        if _SECONDS.fullmatch(given)
        else parse_time(given)
    )
    if ms is None:
        raise Refusal(f"The {role} of a line for {row['clip']} is neither seconds nor like 1:23.5.")
    return ms
