"""Places in a recording, as people type them."""

import re

from corpus.pipeline.errors import Refusal
from corpus.pipeline.text import fold

_NUMBER = r"\d{1,7}(?:[.,]\d{1,6})?"
_UNIT_WORDS = {
    3_600_000: "h hr hrs hour hours hora horas heure heures j jam",
    60_000: "' m mn min mins minute minutes minuto minutos mnt menit",
    1000: "\" '' s sec secs second seconds seg segundo segundos seconde secondes dtk detik",
}
_UNITS = {word: ms for ms, words in _UNIT_WORDS.items() for word in words.split()}
_MARKS = str.maketrans("′’‘″”“", "'''\"\"\"")
_FILLERS = re.compile(r"\b(and|y|et|e|dan)\b|(?<=[a-z'\"])[.,]")
_CLOCK = re.compile(r"(?:(\d{1,3})[:.])?(\d{1,4}):(\d\d(?:[.,]\d+)?)|(\d+)\.(\d\d)\.(\d\d)")
_TERM = re.compile(rf"({_NUMBER}) ?([a-z'\"]*) ?")
_MAX_LETTERS = 60


def parse_time(text: str) -> int | None:
    """Milliseconds, or None if it is unclear. "5" or "2.30" could be minutes or seconds."""
    text = " ".join(_FILLERS.sub(" ", fold(text.translate(_MARKS))).split())
    if len(text) > _MAX_LETTERS:
        return None
    if re.fullmatch(r"0+([.,]0+)?", text):
        return 0

    if clock := _CLOCK.fullmatch(text.replace(" ", "")):
        hours, minutes, seconds = map(
            _number, clock.groups()[:3] if clock[2] else clock.groups()[3:]
        )
        is_clock = seconds < 60 and (minutes < 60 or not hours)
        return round(1000 * (3600 * hours + 60 * minutes + seconds)) if is_clock else None

    return _with_units(re.sub(rf"^([a-z]+) ({_NUMBER})$", r"\2 \1", text))  # "minuto 5"


def parse_stretch(start: str, end: str) -> tuple[int | None, int | None]:
    """Either may be empty."""
    for text in (start, end):
        if text.strip() and parse_time(text) is None:
            raise Refusal(f"“{text[:40]}” is not clearly a time. Write 2:30, 5 min or 90 s.")
    return parse_time(start), parse_time(end)


def _with_units(text: str) -> int | None:
    """Largest first. The last may go without its unit, as in "2 min 30"."""
    terms = _TERM.findall(text)
    if not terms or _TERM.sub("", text):
        return None

    total, previous = 0.0, 0
    for number, word in terms:
        unit = _UNITS.get(word, 0) if word else previous // 60
        if unit < 1000 or 0 < previous <= unit:
            return None
        total, previous = total + _number(number) * unit, unit
    return round(total)


def _number(text: str | None) -> float:
    return float((text or "0").replace(",", "."))
