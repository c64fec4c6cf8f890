"""Lists of clips with their text, in the forms that people and toolkits save them in."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from corpus.pipeline.errors import BadFile
from corpus.pipeline.metadata.tables import WORKBOOKS, Table, all_rows, read_workbook
from corpus.pipeline.text_files import read_text

MAX_BYTES = 256 * 2**20  # two million lines

Row = dict[str, str]  # by role. It always has `clip` and `text`
IsClip = Callable[[str], bool]

_NAMING = """
    id clip_id clip utt_id utterance_id utt segment_id key file_name filename file audio_filepath
    audio_path audio_file file_path filepath path audio wav wav_path wav_filename sound name
"""
_WRITTEN = "text transcription transcript sentence utterance text_normalised normalized_text"
HYPOTHESES = f"hypothesis hypotheses hyp prediction pred_text pred predicted output asr {_WRITTEN}"
REFERENCES = f"reference ref {_WRITTEN} raw_transcription orthography"
_OTHERS = {
    "language": "language lang locale",
    "domain": "domain genre",
    "start": "start start_time begin offset",
    "end": "end end_time",
    "duration": "duration",
}

_SEPARATORS = "\t|;,"
_HINT = re.compile(r"\A\s*\"?sep=.\"?[\r\n]+")  # Excel's
_KALDI = re.compile(r"\s*(?P<clip>\S+)\s*(?P<text>.*)")
_SCLITE = re.compile(r"(?P<text>.*)\((?P<clip>[^()\s]+)\)\s*")
_SAMPLE = 200  # lines


def read_listing(file: Path, headings: str, is_clip: IsClip, suffix: str = "") -> list[Row]:
    """`headings` are those that its text may have, best first. `is_clip` knows a clip's name."""
    if file.stat().st_size > MAX_BYTES:
        raise BadFile(f"It is over the limit of {MAX_BYTES >> 20} MB.")

    suffix = (suffix or file.suffix).lower()
    if suffix in WORKBOOKS:
        sheets = read_workbook(file, suffix).values()
        return _best([_from_table(table, headings, is_clip) for table in sheets], is_clip)

    text = _HINT.sub("", read_text(file).lstrip("\ufeff"))
    if "\0" in text:
        raise BadFile("It is not a text file.")
    if text.lstrip().startswith(("{", "[")):
        return _from_json(text, headings, is_clip)

    lines = [line for line in re.split(r"\r\n|[\r\n]", text) if line.strip()]
    forms = [*_SEPARATORS, _KALDI, _SCLITE]
    form = max(forms, key=lambda form: _fit(lines[:_SAMPLE], form, headings, is_clip))
    if isinstance(form, str):
        return _from_table(_cells(text, lines, form), headings, is_clip)
    return [found.groupdict() for found in map(form.fullmatch, lines) if found]


def _fit(lines: list[str], form: str | re.Pattern[str], headings: str, is_clip: IsClip) -> float:
    """How many lines name a clip when they are read that way. A row of headings settles it."""
    if not isinstance(form, str):
        return sum(is_clip(found["clip"]) for found in map(form.fullmatch, lines) if found)

    rows = [[cell.strip(' "') for cell in line.split(form)] for line in lines if form in line]
    if any(_text_column(row, headings) is not None and _naming_columns(row) for row in rows[:20]):
        return float("inf")
    return sum(any(map(is_clip, row[:2])) for row in rows)


def _cells(text: str, lines: list[str], separator: str) -> Table:
    """Programs that write tabs or bars seldom quote, so a quotation mark may be just that."""
    if separator in ",;":
        return all_rows(text, separator)

    plain = [line.split(separator) for line in lines]
    try:
        quoted = all_rows(text, separator)
    except BadFile:
        return plain
    swallows = any(separator in cell and "\n" in cell for row in quoted for cell in row)
    return plain if swallows else quoted


def _from_table(table: Table, headings: str, is_clip: IsClip) -> list[Row]:
    table = [row for row in table if any(map(str.strip, row))]
    top = next((n for n, row in enumerate(table) if any(is_clip(one.strip()) for one in row)), 0)
    for n, header in enumerate(table[: top + 1]):
        if (column := _text_column(header, headings)) is not None:
            rows = [_fitted(row, len(header), column) for row in table[n + 1 :]]
            return _by_heading(
                [dict(zip(header, row, strict=True)) for row in rows], headings, is_clip
            )

    if top and (len(table[0]) > 2 or _columns(table[0], f"{HYPOTHESES} {REFERENCES}")):
        raise BadFile(_no_text_column(headings))
    return _headless(table, is_clip)


def _headless(table: Table, is_clip: IsClip) -> list[Row]:
    """A clip and its text, in either order."""
    firsts, seconds = (
        sum(is_clip(row[n].strip()) for row in table if len(row) > n) for n in (0, 1)
    )
    if seconds > firsts:
        table = [row[1::-1] + row[2:] for row in table]

    widths = {len(row) for row in table}
    if min(widths, default=0) > 2 and all(row[2].strip() for row in table):
        raise BadFile("It has more than two columns. Give it a first row such as: id, text.")
    return [{"clip": row[0].strip(), "text": ", ".join(filter(None, row[1:]))} for row in table]


def _fitted(row: list[str], width: int, text_column: int) -> list[str]:
    """Commas that nobody quoted can only be the text's."""
    while len(row) > width and not row[-1].strip():
        row = row[:-1]
    end = text_column + max(0, len(row) - width) + 1
    fitted = [*row[:text_column], ", ".join(row[text_column:end]), *row[end:]]
    return (
        (fitted + [""] * width)[:width] if len(row) > text_column else (row + [""] * width)[:width]
    )


def _from_json(text: str, headings: str, is_clip: IsClip) -> list[Row]:
    try:
        values = msgspec.json.Decoder().decode_lines(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadFile(f"It is not valid JSON: {error}.") from error

    records = [one for value in values for one in (value if isinstance(value, list) else [value])]
    if not all(isinstance(one, dict) for one in records):
        raise BadFile("Its JSON is not a list of objects.")
    if len(records) == 1 and _text_column(list(records[0]), headings) is None:
        records = [
            {**one, "id": key} if isinstance(one, dict) else {"id": key, "text": one}
            for key, one in records[0].items()
        ]
    return _by_heading(records, headings, is_clip)


def _by_heading(records: Sequence[Mapping[str, Any]], headings: str, is_clip: IsClip) -> list[Row]:
    names = list({name: None for record in records for name in record})
    text = _text_column(names, headings)
    if records and text is None:
        raise BadFile(_no_text_column(headings))
    if text is None:
        return []

    def named(column: str) -> int:
        return sum(is_clip(_cell(record.get(column))) for record in records[:_SAMPLE])

    others = [name for name in names if name != names[text]]
    candidates = [names[n] for n in _naming_columns(names)] + others
    if not candidates:
        raise BadFile("It has no column that names the clips.")

    roles = {"clip": max(candidates, key=named), "text": names[text]}
    roles |= {role: names[n] for role, own in _OTHERS.items() for n in _columns(names, own)[:1]}
    return [{role: _cell(record.get(name)) for role, name in roles.items()} for record in records]


def _cell(value: object) -> str:
    if isinstance(value, dict):  # as Hugging Face saves audio
        return _cell(value.get("path"))
    if isinstance(value, list):
        return " ".join(map(_cell, value))
    return "" if value is None else str(value).strip()


def _best(readings: list[list[Row]], is_clip: IsClip) -> list[Row]:
    return max(readings, key=lambda rows: sum(is_clip(row["clip"]) for row in rows), default=[])


def _columns(header: Sequence[str], headings: str) -> list[int]:
    keys = [re.sub(r"[\s_-]+", "", name.lower()) for name in header]
    wanted = headings.replace("_", "").split()
    return [keys.index(name) for name in wanted if name in keys]


def _text_column(header: Sequence[str], headings: str) -> int | None:
    return next(iter(_columns(header, headings)), None)


def _naming_columns(header: Sequence[str]) -> list[int]:
    return _columns(header, _NAMING)


def _no_text_column(headings: str) -> str:
    return f"No column is headed `{headings.split()[0]}` or `text`."
