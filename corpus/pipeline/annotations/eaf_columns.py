"""An ELAN tier's annotations as plain lists, one for each attribute."""

from dataclasses import dataclass

from corpus.pipeline.annotations.model import MAX_TIME_MS
from corpus.pipeline.errors import BadFile
from corpus.pipeline.xml_files import Element


@dataclass(frozen=True, slots=True)
class Columns:
    """A tier has either time slots or references, so one pair of lists is empty."""

    ids: list[str]
    texts: list[str]
    start_slots: list[str]
    end_slots: list[str]
    references: list[str]
    previous: list[str]  # empty too where no two annotations refer to the same one


def read_columns(tier: Element) -> Columns:
    texts = [_text(value) for value in tier.iter("ANNOTATION_VALUE")]
    if len(texts) != len(tier):
        values = (each.find("ANNOTATION_VALUE") for each in tier.iterfind("ANNOTATION/*"))
        texts = ["" if value is None else _text(value) for value in values]

    def column(attribute: str) -> list[str]:
        return _column(tier, attribute, len(texts))

    ids = column("ANNOTATION_ID")
    if len(ids) != len(texts):
        raise BadFile("An ANNOTATION element does not hold exactly one annotation and value.")

    if not texts or tier[0].find("REF_ANNOTATION") is None:
        return Columns(ids, texts, column("TIME_SLOT_REF1"), column("TIME_SLOT_REF2"), [], [])

    references = column("ANNOTATION_REF")
    is_divided = len(set(references)) < len(references)
    previous = _column_with_gaps(tier, "PREVIOUS_ANNOTATION") if is_divided else []
    return Columns(ids, texts, [], [], references, previous)


def _text(value: Element) -> str:
    return ("".join(value.itertext()) if len(value) else value.text or "").strip()


def _column(tier: Element, attribute: str, length: int) -> list[str]:
    """XPath is the fast way, but it skips the annotations that lack the attribute."""
    values: list[str] = tier.xpath(f"ANNOTATION/*/@{attribute}", smart_strings=False)
    return values if len(values) == length else _column_with_gaps(tier, attribute)


def _column_with_gaps(tier: Element, attribute: str) -> list[str]:
    annotations = tier.iter("ALIGNABLE_ANNOTATION", "REF_ANNOTATION")
    return [annotation.get(attribute, "") for annotation in annotations]


def read_slots(root: Element) -> dict[str, int]:
    """The time of each aligned slot. An id that is given two different times has neither."""
    times: dict[str, int] = {}
    contradicted = set()
    for slot in root.iterfind("TIME_ORDER/TIME_SLOT"):
        value = slot.get("TIME_VALUE")
        if not value:
            continue

        name, time = slot.get("TIME_SLOT_ID", ""), milliseconds(value, "TIME_VALUE")
        # ELAN itself takes a negative time to mean "unaligned".
        if time >= 0 and times.setdefault(name, time) != time:
            contradicted.add(name)

    for name in contradicted:
        del times[name]
    return times


def milliseconds(value: str, attribute: str) -> int:
    """Scripts that write ELAN files often leave a fraction, as in `1500.0`."""
    try:
        time = round(float(value))
    except (ValueError, OverflowError):
        raise BadFile(f"A {attribute} is not a number of milliseconds.") from None

    if abs(time) > MAX_TIME_MS:
        raise BadFile(f"A {attribute} is over the limit of {MAX_TIME_MS // 3_600_000:,} hours.")
    return time
