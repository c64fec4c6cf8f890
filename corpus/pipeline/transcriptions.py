"""What people made of untranscribed speech, laid over whatever clips and lines there are now.

Such an edit holds by its times alone, so it does not matter where the next diarization cuts.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from corpus.pipeline.edits import Edit, Part
from corpus.pipeline.reasons import Reason
from corpus.pipeline.spans import Span, Timeline

SHARED_MS = 200  # lines that overlap by no more than this only have loose boundaries
LEAST_REST_MS = 1000  # what is cut off a clip and is shorter holds a breath or half a word


class Line(NamedTuple):
    """As an annotation file has it."""

    span: Span
    text: str


class Placed(NamedTuple):
    """A segment that exists because of an edit."""

    edit: int
    part: Part
    fault: str = ""


@dataclass
class Layout:
    placed: list[Placed] = field(default_factory=list)
    cut_up: set[int] = field(default_factory=set)  # the clips that give way, by their position
    taken_in: dict[Line, Part] = field(default_factory=dict)  # a file's lines that say the same


def written(edits: Mapping[int, Edit]) -> list[tuple[int, Part]]:
    """The parts with text that no later edit has redone, each with its edit's id."""
    redone_by = {source: number for number in sorted(edits) for source in edits[number].sources}
    return [
        (number, part)
        for number in sorted(edits)
        for part in edits[number].parts
        if part.text and redone_by.get(part.judged, 0) <= number
    ]


def lay_out(
    edits: Mapping[int, Edit], clips: Sequence[Part], lines: Sequence[Line], is_clipped: bool
) -> Layout:
    """`clips` are the machine's. Unless the recording `is_clipped`, only text is placed."""
    layout, annotated = Layout(), Timeline(line.span for line in lines)
    texts = written(edits)
    for number, part in texts:
        if not any(
            one.length > min(SHARED_MS, part.span.length // 2)
            for one in annotated.within(part.span)
        ):
            layout.placed.append(Placed(number, part))
        elif same := _saying_the_same(part, lines):
            layout.taken_in[same] = part
        else:
            layout.placed.append(Placed(number, part, Reason.SUPERSEDED))

    if not is_clipped:
        return layout

    # Text comes before any clip, a newer clip before an older one, and the machine's come last.
    claims = [(part.span, number) for number, part in texts]
    for number in sorted(edits, reverse=True):
        edit = edits[number]
        untranscribed = [part for part in edit.parts if not part.text]
        for part in untranscribed:
            taken = [*annotated.within(part.span), *(span for span, _ in claims)]
            layout.placed += _rests(number, part, taken)

        claims += [(part.span, number) for part in untranscribed]
        if len(untranscribed) == len(edit.parts):  # its point was to leave something out
            claims += [(source.span, number) for source in edit.sources]

    claimed = Timeline(span for span, _ in claims)
    for position, clip in enumerate(clips):
        if taken := claimed.within(clip.span):
            cause = next(number for span, number in claims if span.overlap(clip.span))
            layout.cut_up.add(position)
            layout.placed += _rests(cause, clip, taken)
    return layout


def _saying_the_same(part: Part, lines: Sequence[Line]) -> Line | None:
    return next(
        (one for one in lines if one.text == part.text and one.span.overlap(part.span)), None
    )


def _rests(number: int, clip: Part, taken: Iterable[Span]) -> Iterator[Placed]:
    for span in Timeline(taken).gaps(clip.span):
        is_sliver = span != clip.span and span.length < LEAST_REST_MS
        yield Placed(number, replace(clip, span=span), Reason.TOO_SHORT if is_sliver else "")
