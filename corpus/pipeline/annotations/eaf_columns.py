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
    previous: list[str]


def read_columns(tier: Element) -> Columns:
    aligned = list(tier.iter("ALIGNABLE_ANNOTATION"))
    referring = list(tier.iter("REF_ANNOTATION"))
    if aligned and referring:
        raise BadFile("A tier mixes time-aligned and referring annotations, which ELAN forbids.")

    annotations = aligned or referring
    return Columns(
        ids=[each.get("ANNOTATION_ID", "") for each in annotations],
        texts=[each.findtext("ANNOTATION_VALUE", "").strip() for each in annotations],
        start_slots=[each.get("TIME_SLOT_REF1", "") for each in aligned],
        end_slots=[each.get("TIME_SLOT_REF2", "") for each in aligned],
        references=[each.get("ANNOTATION_REF", "") for each in referring],
        previous=[each.get("PREVIOUS_ANNOTATION", "") for each in referring],
    )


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
