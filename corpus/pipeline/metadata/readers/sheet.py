"""The user's own sheet: a row for each file, folder or session."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from corpus.pipeline.errors import BadFile
from corpus.pipeline.metadata import tables
from corpus.pipeline.metadata.access import is_blank, parse_access, term_key
from corpus.pipeline.metadata.cells import access_terms, cleaned, statement_from
from corpus.pipeline.metadata.columns import CORRECTABLE, column_of, restriction_in
from corpus.pipeline.metadata.occasion import place_cell, years_in
from corpus.pipeline.metadata.statement import Statement
from corpus.pipeline.metadata.template import unguarded
from corpus.pipeline.text import fold
from corpus.pipeline.text_files import read_text

SUFFIXES = (".csv", ".tsv", *tables.WORKBOOKS)

_SHEET_NAME = re.compile(r"(?<![a-z])(sessions?|meta ?data|metadonnees|metadatos|tiercel)(?![a-z])")
_TARGETS = ("file", "session", "collection")

# A list of sources or an inventory also has files, languages and licences, but none of these.
_TELLING = {"access", "session", "genre", "speakers"}

# Any list may have these, so they do not help to make it a sheet.
_COMMONPLACE = {"place", "year"}


def read(file: Path, path: str) -> Iterator[Statement]:
    name = PurePosixPath(fold(path))
    is_meant = bool(_SHEET_NAME.search(name.stem))

    if file.stat().st_size > tables.MAX_BYTES:
        raise BadFile(f"The file is over the limit of {tables.MAX_BYTES >> 20} MB for a sheet.")

    if name.suffix in tables.WORKBOOKS:
        found = tables.read_workbook(file, name.suffix)
    else:
        text = read_text(file)
        separator, rows = tables.opening_rows(text)
        is_sheet = _header(rows, is_meant) is not None
        found = {"": tables.all_rows(text, separator) if is_sheet else rows}

    headers = {title: _header(rows, is_meant) for title, rows in found.items()}
    for title, header in headers.items():
        if header is not None:
            yield from _statements(found[title], header, path, title if len(found) > 1 else "")
        else:
            _refuse_stray_access(found[title])

    if is_meant and all(header is None for header in headers.values()):
        raise BadFile(
            "The sheet has no row of headings with “file” and at least one other column that "
            "Tiercel knows, such as “language” or “access”."
        )


def _columns(headings: list[str]) -> list[str]:
    columns = [column_of(heading) for heading in headings]
    if {"file", "session"} & {*columns}:
        return columns

    # lameta exports its sessions under the heading "id".
    return [
        "session" if term_key(heading) == "id" else column
        for heading, column in zip(headings, columns, strict=True)
    ]


def _header(rows: tables.Table, is_meant: bool) -> int | None:
    """The number of the row of headings, from 0, if the table is a sheet."""
    opening = rows[: tables.HEADER_WITHIN]
    idle = {""} if is_meant else {"", *_COMMONPLACE}
    known = [{*_columns(row)} - idle if any(map(column_of, row)) else set() for row in opening]
    best = max(known, key=len, default=set())
    if len(best) < 2 or best.isdisjoint(_TARGETS):
        return None

    number = known.index(best)
    headings = [heading for heading in rows[number] if heading.strip()]
    is_telling = "access" in best or ("file" in best and not best.isdisjoint(_TELLING))
    return number if is_meant or is_telling or idle.isdisjoint(map(column_of, headings)) else None


def _closes(rows: tables.Table, place: int) -> bool:
    """Whether a column mostly holds access terms, and closes something with them."""
    cells = [row[place] for row in rows if place < len(row) and row[place].strip()]
    levels = [parse_access(cell) for cell in cells]
    return 2 * sum(map(bool, levels)) >= len(levels) and "closed" in levels


def _refuse_stray_access(rows: tables.Table) -> None:
    """A table that closes something is no word list, even if it is not clear what it closes."""
    for number, row in enumerate(rows[: tables.HEADER_WITHIN]):
        for place, cell in enumerate(row):
            if column_of(cell) == "access" and _closes(rows[number + 1 :], place):
                raise BadFile("The table gives access levels, but has no column headed “file”.")


def _statements(rows: tables.Table, header: int, path: str, title: str) -> Iterator[Statement]:
    headings = [cleaned(heading) for heading in rows[header]]
    columns = _columns(headings)

    # Access may go by any heading, such as "Status". Single letters could mean anything.
    if "access" not in columns:
        words = [[cell if len(cell) > 1 else "" for cell in row] for row in rows[header + 1 :]]
        columns = [
            "access" if column in ("", *_COMMONPLACE) and _closes(words, place) else column
            for place, column in enumerate(columns)
        ]

    for number, row in enumerate(rows[header + 1 :], start=header + 2):
        place = f"Row {number} of “{title}”" if title else f"Row {number}"
        if any(cell.strip() for cell in row[len(headings) :]):
            raise BadFile(
                f"{place} has more cells than there are headings, so its values may be in the "
                "wrong columns. Put quotes around any value that holds the separator."
            )

        if row != rows[header] and any(cell.strip() for cell in row):
            yield replace(_row_statement(row, columns, headings, path), place=place)


def _row_statement(row: list[str], columns: list[str], headings: list[str], path: str) -> Statement:
    values: dict[str, list[str]] = defaultdict(list)

    # A column under our own heading comes before one under a synonym.
    cells = sorted(zip(columns, headings, row, strict=False), key=lambda c: fold(c[1]) != c[0])
    for column, heading, cell in cells:
        text = unguarded(cleaned(cell))
        if text and (column in ("file", "access") or not is_blank(text)):
            if column:
                values[column].append(text)
            else:
                values["access"].append(restriction_in(heading, text))

    said = {column: values[column][0] for column in CORRECTABLE if values[column]}
    said["speakers"] = "; ".join(values["speakers"])
    said["place"] = place_cell(values["place"])
    said["year"] = next(filter(years_in, values["year"]), said.get("year", ""))

    named = values["file"] or values["session"][:1] or values["collection"][:1]
    access = access_terms(values["access"])
    return replace(statement_from(said, path), targets=tuple(named), access=access)
