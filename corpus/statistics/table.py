"""A table whose every cell knows the rows behind it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

MS_AN_HOUR = 3_600_000


@dataclass(frozen=True)
class Column:
    name: str
    label: str
    kind: Literal["text", "hours", "count", "percent"] = "text"
    opens: str = ""  # a list, or the page of what the row is about
    filters: Mapping[str, Any] = field(default_factory=dict)  # beside the row's own


class Row(NamedTuple):
    filters: Mapping[str, Any]
    values: Mapping[str, Any]  # by column name


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    columns: Sequence[Column]
    rows: Sequence[Row]

    def cells(self) -> Iterator[list[Any]]:
        """As in a CSV file, headings first."""
        yield [column.name for column in self.columns]
        for row in self.rows:
            yield [row.values[column.name] for column in self.columns]
