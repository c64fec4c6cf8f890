"""Run the checks in `text/` on a segment."""

from corpus.pipeline.checks import text
from corpus.pipeline.checks.brackets import is_all_bracketed, without_comments
from corpus.pipeline.checks.check import Detector, fired
from corpus.pipeline.checks.norms import Line, Norms, pace_of
from corpus.pipeline.checks.text import Read
from corpus.pipeline.discovery import declared, modules_in

DETECTORS: list[Detector[Read]] = list(declared(Detector, modules_in(text.__name__)))


def check_text(line: Line, norms: Norms) -> tuple[str, ...]:
    """The names of the checks that fire."""
    spoken, in_brackets = without_comments(line.text), False
    if spoken != line.text and is_all_bracketed(line.text):
        marks_overlap = line.overlap_ms > 0 and line.text.startswith("[")
        in_brackets = not (norms.brackets_lines or marks_overlap)
        spoken = spoken if in_brackets else line.text

    # Words in brackets may or may not have been said, so the line has the benefit of the doubt.
    haste = 0.0
    if norms.pace is not None and not in_brackets:
        haste = pace_of(line.text, line.span) - norms.pace
        if haste > 0 and spoken != line.text:
            haste = max(pace_of(spoken, line.span) - norms.pace, 0)

    return fired(DETECTORS, Read(line, norms, spoken, haste, in_brackets))
