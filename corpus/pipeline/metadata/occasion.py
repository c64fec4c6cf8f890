"""Where and in which year something was recorded. Neither can make a sheet unreadable."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from functools import lru_cache

from corpus.pipeline.text import fold

_CENTURY_TURNS = 40  # two digits from here up are of the 1900s
_SPREADSHEET_EPOCH = date(1899, 12, 30)

_YEAR = r"(?:18[89]\d|19\d\d|20\d\d)"
_TIME_OF_DAY = re.compile(r"[t ]\d{1,2}:\d\d.*")
_SHORT_DATE = re.compile(r"(\w+)([ ./-])\s*(\w+)[ ,./-]+'?(\d\d)")
_PATH = re.compile(r"\\|://|^[/~]|/$|\.(wav|mp[34]|eaf|flac)$", re.IGNORECASE)


@lru_cache(maxsize=4096)
def years_in(text: str) -> tuple[int, int] | None:
    """The first and last year of a date or period, however it is written, if that is certain."""
    text = _TIME_OF_DAY.sub("", " ".join(fold(text).split()))
    text = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
    text = re.sub(r"^([12])[ ,.'](\d{3})$", r"\1\2", text)

    if decade := re.fullmatch(rf"\D*({_YEAR})(?<=0)(?:['’]?s|er|-?an)\W*", text):
        return int(decade[1]), int(decade[1]) + 9

    # An ending of up to 12 is a month.
    period = re.fullmatch(rf"({_YEAR}) ?[-–/] ?(\d\d)", text)
    if period and int(period[2]) > max(12, int(period[1]) % 100):
        return int(period[1]), int(period[1][:2] + period[2])

    years = [int(one) for one in re.findall(rf"(?<!\d){_YEAR}(?!\d)", text)]
    if not years and (year := _run_together(text) or _of_two_digits(text)):
        years = [year]
    return (min(years), max(years)) if years else None


def year_cell(text: str) -> str:
    """`2010` or `2009-2011`. What shows no certain year stays as written, for a person to see."""
    years = years_in(text)
    return "-".join(map(str, dict.fromkeys(years))) if years else text


def place_cell(names: Iterable[str]) -> str:
    """A column headed "location" may well say where a file is, and that is no place."""
    return ", ".join(dict.fromkeys(name for name in names if name and not _PATH.search(name)))


def _run_together(text: str) -> int | None:
    """20100606, 06062010, 201006, or a spreadsheet's count of days."""
    if re.fullmatch(r"[1-5]\d{4}([.,]\d+)?", text):
        return (_SPREADSHEET_EPOCH + timedelta(int(text[:5]))).year

    found = re.fullmatch(rf"({_YEAR})(?:0[1-9]|1[0-2])(?:[0-3]\d(?:[t_ ]?\d{{4,6}}z?)?)?", text)
    found = found or re.fullmatch(rf"[0-3]?\d[0-3]\d({_YEAR})", text)
    return int(found[1]) if found else None


def _of_two_digits(text: str) -> int | None:
    """The year ends 6/7/10 whichever comes first, but 10-06-07 may start with it."""
    if not (found := _SHORT_DATE.fullmatch(text)):
        return None

    first, separator, second, last = found.groups()
    if not re.fullmatch(r"\d\d? \d\d?|\d\d? \D+|\D+ \d\d?(st|nd|rd|th)?", f"{first} {second}"):
        return None

    is_numeric = first.isdecimal() and second.isdecimal()
    if is_numeric and int(first) > 31:
        year = int(first)
    elif is_numeric and separator == "-" and len(first) == 2 and int(second) <= 12:
        if int(last) <= 31 and first != last:
            return None
        year = int(last)
    else:
        year = int(last)
    return year + (1900 if year >= _CENTURY_TURNS else 2000)
