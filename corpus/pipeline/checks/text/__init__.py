"""Checks on a segment's text, times and speaker, in any module here. Each is given a `Read`."""

from typing import NamedTuple

from corpus.pipeline.checks.norms import Line, Norms


class Read(NamedTuple):
    line: Line
    norms: Norms
    spoken: str  # the text without what is in brackets
    haste: float  # the logarithm of its pace over the usual one; 0 if that is unknown
    in_brackets: bool  # all of it, and not by habit or to mark an overlap
