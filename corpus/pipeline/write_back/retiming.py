"""Correct all the times of an ELAN file at once."""

from corpus.pipeline.annotations.eaf_columns import milliseconds
from corpus.pipeline.realignment.retiming import Retiming
from corpus.pipeline.xml_files import Element


def retime(root: Element, retiming: Retiming) -> int:
    """Returns the milliseconds that were moved from each TIME_ORIGIN into every time.

    ELAN has no negative times, though a medium may have sound before its origin.
    """
    slots = {
        slot: time
        for slot in root.iterfind("TIME_ORDER/TIME_SLOT")
        if (time := milliseconds(slot.get("TIME_VALUE") or "-1", "TIME_VALUE")) >= 0
    }
    times = sorted(set(slots.values()))
    lead_ms = _lower_origins(root, -retiming.time(times[0])) if times else 0

    # Times that would fall before the start, or together, keep their order a millisecond apart.
    moved, last = {}, -1
    for time in times:
        last = moved[time] = max(retiming.time(time) + lead_ms, last + 1)

    for slot, time in slots.items():
        slot.set("TIME_VALUE", str(moved[time]))
    return lead_ms


def _lower_origins(root: Element, wanted_ms: int) -> int:
    origins = {
        link: milliseconds(link.get("TIME_ORIGIN") or "0", "TIME_ORIGIN")
        for link in root.iterfind("HEADER/MEDIA_DESCRIPTOR")
    }
    lead_ms = min(wanted_ms, min(origins.values(), default=0))
    if lead_ms <= 0:
        return 0

    for link, origin_ms in origins.items():
        link.set("TIME_ORIGIN", str(origin_ms - lead_ms))
    return lead_ms
