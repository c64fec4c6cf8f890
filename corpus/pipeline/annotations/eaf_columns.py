"""An ELAN tier's annotations as plain lists, one for each attribute."""

from collections.abc import Iterator
from functools import cached_property

from corpus.pipeline.annotations.model import MAX_TIME_MS
from corpus.pipeline.errors import BadFile
from corpus.pipeline.xml_files import Element


class Columns:
    """Each list is read when first needed. Most tiers are glosses, and need only two."""

    def __init__(self, tier: Element) -> None:
        self._tier = tier
        self.refers = tier.find("ANNOTATION/REF_ANNOTATION") is not None

    @cached_property
    def texts(self) -> list[str]:
        texts = [
            "".join(value.itertext()) if len(value) else value.text or ""
            for value in self._tier.iter("ANNOTATION_VALUE")
        ]
        if len(texts) != len(self._tier):
            texts = [each.findtext("ANNOTATION_VALUE", "") for each in self._annotations()]
        return list(map(str.strip, texts))

    @cached_property
    def ids(self) -> list[str]:
        return self._column("ANNOTATION_ID")

    @cached_property
    def slots(self) -> list[tuple[str, str]]:
        starts, ends = self._column("TIME_SLOT_REF1"), self._column("TIME_SLOT_REF2")
        return list(zip(starts, ends, strict=True))

    @cached_property
    def references(self) -> list[str]:
        return self._column("ANNOTATION_REF")

    @cached_property
    def previous(self) -> list[str]:
        return [each.get("PREVIOUS_ANNOTATION", "") for each in self._annotations()]

    def _annotations(self) -> Iterator[Element]:
        return self._tier.iter("ALIGNABLE_ANNOTATION", "REF_ANNOTATION")

    def _column(self, attribute: str) -> list[str]:
        """XPath is the fast way, but it skips the annotations that lack the attribute."""
        values: list[str] = self._tier.xpath(f"ANNOTATION/*/@{attribute}", smart_strings=False)
        if len(values) != len(self.texts):
            values = [each.get(attribute, "") for each in self._annotations()]
        if len(values) != len(self.texts):
            raise BadFile("An ANNOTATION element does not hold exactly one annotation.")
        return values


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
