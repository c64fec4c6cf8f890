"""The little Markdown that the dataset card needs."""

import re
from collections.abc import Iterable, Sequence


def plain(*cells: str) -> list[str]:
    """Users' text stays text, on one line."""
    return [re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", " ".join(cell.split())) for cell in cells]


def quoted(text: str) -> str:
    """Users' text as a quotation, with a paragraph for each of its lines."""
    return "\n>\n".join(f"> {line}" for line in plain(*text.splitlines()) if line)


def table(headings: list[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
