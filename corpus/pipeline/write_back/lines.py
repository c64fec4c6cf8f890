"""What a reviewer changed."""

from dataclasses import dataclass
from typing import NamedTuple

from corpus.pipeline.spans import Span


class Line(NamedTuple):
    tier: str
    span: Span  # in the file's own time
    text: str


@dataclass(frozen=True, slots=True)
class Correction:
    """Utterances as the file has them, and what they became."""

    before: tuple[Line, ...]
    after: tuple[Line, ...]
