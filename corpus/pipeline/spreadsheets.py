"""Keeping users' text from running as a formula in a spreadsheet."""

import re

# A bare "-" or "--", which tiers are sometimes named, is no formula.
_FORMULA = re.compile(r"[=+\-@\t\r]+[^=+\-@]")


def as_text(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell
