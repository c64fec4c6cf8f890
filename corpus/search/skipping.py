"""Asking the database which passages can hold a match, by their signatures alone."""

from typing import Any

from django.db.models import BooleanField, F, Func, OuterRef, QuerySet, Subquery

from corpus.models import Signature
from corpus.pipeline.search.patterns import Pattern


class HasBits(Func):
    """Whether a signature has them all, each taken modulo its size."""

    output_field = BooleanField()

    def __init__(self, bits: list[int]) -> None:
        super().__init__(F("bits"))
        self.bits = bits

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        tests = (
            f"get_bit(%(expressions)s, mod({bit}, 8 * length(%(expressions)s))) = 1"
            for bit in self.bits
        )
        return self.as_sql(compiler, connection, template=f"({' AND '.join(tests)})")

    def as_sqlite(self, compiler: Any, connection: Any, **_: Any) -> Any:
        """It has no function that makes a number of a byte, so the byte is looked up."""
        tests = []
        for index, shift in (divmod(bit, 8) for bit in self.bits):
            having = bytes(value for value in range(256) if value >> shift & 1).hex()
            place = f"1 + {index} %%%% length(%(expressions)s)"
            tests.append(f"instr(x'{having}', substr(%(expressions)s, {place}, 1))")
        return self.as_sql(compiler, connection, template=f"({' AND '.join(tests)})")


def likely_signatures(pattern: Pattern) -> QuerySet[Signature] | None:
    """One for each such passage. None if the pattern has nothing that a signature records."""
    from corpus.pipeline.search.signatures import required_bits  # loads numpy

    kinds = [
        Signature.objects.filter(HasBits(bits), kind=kind)
        for kind, bits in required_bits(pattern).items()
    ]
    if not kinds:
        return None

    # As subqueries of one value, the others are asked only of what the first lets through.
    likely, *others = kinds
    for index, other in enumerate(others):
        own = Subquery(other.filter(passage=OuterRef("passage")).values("kind"))
        likely = likely.alias(**{f"other{index}": own}).filter(**{f"other{index}__gt": 0})
    return likely
