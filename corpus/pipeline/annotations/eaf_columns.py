"""An ELAN tier's annotations as plain lists, one for each attribute."""

from functools import cached_property

from corpus.pipeline.annotations.model import MAX_TIME_MS
from corpus.pipeline.errors import BadFile
from corpus.pipeline.xml_files import Element


class Columns:
    """Most tiers are glosses and need only their texts and references, so the rest can wait."""

    def __init__(self, tier: Element) -> None:
        self._annotations = list(tier.iter("ALIGNABLE_ANNOTATION", "REF_ANNOTATION"))
        self.refers = next(tier.iter("REF_ANNOTATION"), None) is not None
        self.references = self.column(b"ANNOTATION_REF") if self.refers else []

        texts = [
            "".join(value.itertext()) if len(value) else value.text or ""
            for value in tier.iter("ANNOTATION_VALUE")
        ]
        if len(texts) != len(self._annotations):
            texts = [each.findtext("ANNOTATION_VALUE", "") for each in self._annotations]
        self.texts = list(map(str.strip, texts))

    @cached_property
    def ids(self) -> list[str]:
        return self.column(b"ANNOTATION_ID")

    @cached_property
    def previous(self) -> list[str]:
        return self.column(b"PREVIOUS_ANNOTATION")

    def column(self, attribute: bytes) -> list[str]:
        """lxml would encode a name given as text once for each annotation."""
        return [each.get(attribute, "") for each in self._annotations]


def read_slots(root: Element) -> dict[str, int]:
    """The time of each aligned slot. An id that is given two different times has neither."""
    times: dict[str, int] = {}
    contradicted = set()
    for slot in next(root.iter("TIME_ORDER"), ()):
        value = slot.get(b"TIME_VALUE")
        if not value:
            continue

        name, time = slot.get(b"TIME_SLOT_ID", ""), milliseconds(value, "TIME_VALUE")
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
