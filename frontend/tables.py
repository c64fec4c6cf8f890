"""Tables of statistics as HTML and as CSV. Templates are too slow for a thousand linked cells."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from html import escape
from typing import Any
from urllib.parse import quote, urlencode

from django.http import HttpResponse
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.safestring import SafeString

from corpus.pipeline.spreadsheets import as_text
from corpus.pipeline.wording import hours
from corpus.statistics.table import MS_AN_HOUR, Column, Row, Table

_LISTS = {"segments": "search", "recordings": "recordings", "languages": "language-list"}
_OF_FLAGS = {"sources": "source-quality", "flagged": "flagged"}
_ABOUT_ONE = ("language", "family")  # pages whose address ends in the value of that filter
_FOR_OUTSIDERS = ("languages",)


@dataclass(frozen=True)
class Links:
    """The addresses of the rows behind cells, under the filters of the page that they are on."""

    filters: Mapping[str, Any]
    is_outsider: bool = False  # they can open only statistics

    @cached_property
    def _paths(self) -> dict[str, str]:
        lists = {name: reverse(route) for name, route in (_LISTS | _OF_FLAGS).items()}
        lists["flagged recordings"] = reverse("flag-table", args=["recordings"])
        return lists | {name: reverse(name, args=["-"]).removesuffix("-/") for name in _ABOUT_ONE}

    def to(self, page: str, *filters: Mapping[str, Any]) -> str:
        """Empty if there is nothing that the user may open."""
        merged = dict(self.filters)
        for more in filters:
            merged |= more

        if self.is_outsider and page not in _FOR_OUTSIDERS:
            return f"{reverse('statistics')}?{_query(merged)}" if page in _ABOUT_ONE else ""
        if page in _ABOUT_ONE:
            return f"{self._paths[page]}{quote(merged[page], safe='')}/"
        return f"{self._paths[page]}?{_query(merged)}" if page else ""

    def behind(self, row: Row, column: Column) -> str:
        return (
            self.to(column.opens, row.filters, column.filters)
            if column.opens and row.values[column.name]
            else ""
        )


def as_html(table: Table, links: Links, most_rows: int | None = None) -> SafeString:
    def cell(row: Row, column: Column) -> str:
        content = escape(shown(row.values[column.name], column))
        if address := links.behind(row, column):
            content = f'<a href="{escape(address)}">{content}</a>'
        return f"<td{_style(column)}>{content}</td>"

    head = "".join(f"<th{_style(one)}>{escape(one.label)}</th>" for one in table.columns)
    body = "".join(
        f"<tr>{''.join(cell(row, column) for column in table.columns)}</tr>"
        for row in table.rows[:most_rows]
    )
    return SafeString(
        f'<div class="table" tabindex="0" role="group" aria-label="{escape(table.title)}">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def as_options(choices: Iterable[tuple[Any, str]], chosen: object) -> SafeString:
    return SafeString(
        "".join(
            f'<option value="{escape(str(value))}"{" selected" * (value == chosen)}>'
            f"{escape(label)}</option>"
            for value, label in choices
        )
    )


def as_csv(name: str, rows: Iterable[Sequence[object]]) -> HttpResponse:
    """With a byte order mark, without which Excel garbles every tone mark."""
    response = HttpResponse("\ufeff", content_type="text/csv; charset=utf-8")
    csv.writer(response).writerows(map(_cell, row) for row in rows)
    response.headers["Content-Disposition"] = str(content_disposition_header(True, f"{name}.csv"))
    return response


def shown(value: Any, column: Column) -> str:
    if column.kind == "text":
        return str(value)
    if not value:
        return "–"
    if column.kind == "hours":
        return hours(round(value * MS_AN_HOUR))
    return f"{value:.1f}%" if column.kind == "percent" else f"{value:,}"


def _query(filters: Mapping[str, Any]) -> str:
    return "&".join([_pair(*pair) for pair in filters.items() if pair[1] is not None])


@lru_cache(maxsize=8192)
def _pair(name: str, value: object) -> str:
    return urlencode({name: value})


def _cell(value: object) -> object:
    if isinstance(value, float):
        return round(value, 7)
    return as_text(value) if isinstance(value, str) else value


def _style(column: Column) -> str:
    return ' dir="auto"' if column.kind == "text" else ' class="number"'
