"""A CSV file or a workbook as tables of text."""

import csv
import io
import re
from pathlib import Path

from corpus.pipeline.errors import BadFile
from corpus.pipeline.metadata.columns import column_of

Table = list[list[str]]

WORKBOOKS = (".xlsx", ".xls", ".ods")
MAX_BYTES = 64 * 2**20
MAX_UNPACKED_BYTES = 512 * 2**20
MAX_CELLS = 20_000_000
HEADER_WITHIN = 50  # rows


def read_workbook(file: Path, suffix: str) -> dict[str, Table]:
    """Each worksheet by its name."""
    import zipfile

    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as packed:
                if sum(part.file_size for part in packed.infolist()) > MAX_UNPACKED_BYTES:
                    raise BadFile(f"The workbook unpacks to over {MAX_UNPACKED_BYTES >> 20} MB.")

        book = CalamineWorkbook.from_filelike(io.BytesIO(file.read_bytes()))
        tables = {}
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=suffix != ".ods")
            if (sheet.total_height + 1) * (sheet.total_width + 1) > MAX_CELLS:
                raise BadFile(f"The worksheet “{name}” is over the limit of {MAX_CELLS:,} cells.")

            rows = [[_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
            tables[name] = _unmerged(rows, sheet.merged_cell_ranges or [])
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise BadFile(f"The workbook cannot be opened: {error}.") from error

    return tables


def _text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _unmerged(rows: Table, ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> Table:
    """A cell merged over several rows speaks for each of them."""
    for (top, column), (bottom, _) in ranges:
        for row in rows[top + 1 : bottom + 1]:
            if column < len(row):
                row[column] = rows[top][column]
    return rows


def opening_rows(text: str) -> tuple[str, Table]:
    """The separator that shows the most of our headings in one row, and the first rows by it."""
    opening = text[: csv.field_size_limit()]

    def rows(separator: str) -> Table:
        reader = csv.reader(_lines(opening), delimiter=separator, skipinitialspace=True)
        return [row for _, row in zip(range(HEADER_WITHIN), reader, strict=False)]

    def headings(table: Table) -> int:
        return max((len({*map(column_of, row)} - {""}) for row in table), default=0)

    tables = [(separator, rows(separator)) for separator in ",;\t|"]
    return max(tables, key=lambda pair: headings(pair[1]))


def all_rows(text: str, separator: str) -> Table:
    # Strict, because an unclosed quote would otherwise swallow the rows after it. Spaces after a
    # closing quote are harmless, so they go first.
    quoted = re.compile(rf'("[^"]*")(?: +(?={re.escape(separator)}|[\r\n]|\Z))?')
    lines = _lines(quoted.sub(r"\1", text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)

    rows: Table = []
    try:
        rows.extend(reader)
    except csv.Error as error:
        raise BadFile(
            f"Row {len(rows) + 1} is not valid CSV ({error}): check its quotes."
        ) from None
    return rows


def _lines(text: str) -> io.StringIO:
    return io.StringIO(text, newline=None)
