"""The prefilled sheet that a user completes."""

import csv
import io
import re
from collections.abc import Iterable, Mapping

from corpus.pipeline.metadata.columns import COLUMNS

# Where an apostrophe goes: before a formula, also after a `;`, at which Excel splits cells in many
# countries; and before a date or number that it would rewrite, such as 007.
_FORMULA = r"(?:^|(?<=[;\t\r\n]))(?P<space> *){}(?='*[=+\-@])"
_NUMBER = r"^(?P<space>){}(?='*(?![1-9]\d{{0,10}}\Z)\d[\d .,:/eE-]*\Z)"


def sheet_template(rows: Iterable[Mapping[str, str]]) -> bytes:
    """A CSV file of every column. Its byte order mark tells Excel that it is UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)

    writer.writerow(COLUMNS)
    writer.writerows([_guarded(row.get(column, "")) for column in COLUMNS] for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _guarded(cell: str) -> str:
    cell = cell.strip()
    for pattern in (_FORMULA, _NUMBER):
        cell = re.sub(pattern.format(""), r"\g<space>'", cell)
    return cell


def unguarded(cell: str) -> str:
    """Without the apostrophes that kept a value from being run or rewritten."""
    for pattern in (_NUMBER, _FORMULA) if "'" in cell else ():
        cell = re.sub(pattern.format("'"), r"\g<space>", cell)
    return cell
