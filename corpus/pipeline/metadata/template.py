"""The prefilled sheet that a user completes."""

import csv
import io
import re
from collections.abc import Iterable, Mapping

from corpus.pipeline.metadata.columns import COLUMNS

# A spreadsheet would run the first kind as a formula, and rewrite the second as a number or date.
_NOT_PLAIN_TEXT = re.compile(r"'*(?:[=+\-@\t\r]|\d[\d\s.,:/eE-]*\Z)")


def sheet_template(rows: Iterable[Mapping[str, str]]) -> bytes:
    """A CSV file of every column. Its byte order mark tells Excel that it is UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)

    writer.writerow(COLUMNS)
    writer.writerows([_guarded(row.get(column, "")) for column in COLUMNS] for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _guarded(cell: str) -> str:
    cell = cell.strip()
    return f"'{cell}" if _NOT_PLAIN_TEXT.match(cell) else cell


def unguarded(cell: str) -> str:
    """Without the apostrophe that kept a value from being run or rewritten."""
    return cell.removeprefix("'") if _NOT_PLAIN_TEXT.match(cell) else cell
