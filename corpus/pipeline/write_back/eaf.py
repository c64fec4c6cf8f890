"""An ELAN file with corrections applied, and everything else as it was."""

from collections.abc import Sequence
from pathlib import Path

from corpus.pipeline.pairing.settings import PairingSettings
from corpus.pipeline.realignment.retiming import Retiming
from corpus.pipeline.spans import Span
from corpus.pipeline.text import nfc
from corpus.pipeline.write_back.aside import set_aside
from corpus.pipeline.write_back.collisions import settle
from corpus.pipeline.write_back.graph import Graph
from corpus.pipeline.write_back.lines import Correction, Line
from corpus.pipeline.write_back.markup import Markup
from corpus.pipeline.write_back.moves import carry_out
from corpus.pipeline.write_back.plans import Planner
from corpus.pipeline.write_back.reshaping import rewrite
from corpus.pipeline.write_back.retiming import retime
from corpus.pipeline.write_back.saving import save
from corpus.pipeline.write_back.sources import Source, Sources
from corpus.pipeline.write_back.word_times import add_word_tiers
from corpus.pipeline.write_back.words import retext
from corpus.pipeline.xml_files import storable

__all__ = ["Correction", "Line", "corrected_eaf"]

_DEFAULTS = PairingSettings()


def corrected_eaf(
    path: Path,
    corrections: Sequence[Correction],
    retiming: Retiming | None = None,
    words: Sequence[Line] = (),
    settings: PairingSettings = _DEFAULTS,
) -> bytes:
    """Each correction's `before` is of the file as it is on disk, so their order is of no account.

    What cannot be written in place goes on an added tier, such as `tx@A (corrected)`. With a
    `retiming`, the corrections and words are in the times that it gives.
    """
    if not (corrections or retiming or words):
        return path.read_bytes()

    markup = Markup(path)
    lead_ms = retime(markup.root, retiming) if retiming else 0
    graph = Graph(markup.root)
    sources, planner = Sources(graph, settings.max_overrun_ms), Planner(graph)
    plans = []
    aside: list[Line] = []

    for before, after in sorted({_tidied(one, lead_ms) for one in corrections}):
        found = sources.take(before)
        if not found:
            aside += after
            continue

        # With nothing after it, a line is emptied, which keeps its dependants.
        after = after or tuple(line._replace(text="") for line in before)
        if [line[:2] for line in before] == [line[:2] for line in after]:
            _write_texts(graph, found, after)
        else:
            plans.append(planner.plan(found, _unclamped(before, found, after)))

    settle(graph, plans)
    carry_out(graph, [plan for plan in plans if plan.is_possible])
    aside += [line for plan in plans if not plan.is_possible for line in plan.lines]
    set_aside(graph, aside)
    add_word_tiers(graph, [_storable(_later(word, lead_ms)) for word in words])

    save(graph)
    return markup.saved()


def _tidied(correction: Correction, lead_ms: int) -> tuple[tuple[Line, ...], tuple[Line, ...]]:
    before = [_later(line, lead_ms) for line in correction.before]
    after = [_storable(_later(line, lead_ms)) for line in correction.after]
    for lines in (before, after):
        lines.sort(key=lambda line: line.span)
    return tuple(before), tuple(after)


def _later(line: Line, by_ms: int) -> Line:
    return line._replace(span=line.span.shifted(by_ms))


def _storable(line: Line) -> Line:
    tier, text = (nfc(storable(each)).strip() for each in (line.tier, line.text))
    start = max(0, line.span.start)
    return Line(tier, Span(start, max(start + 1, line.span.end)), text)


def _write_texts(graph: Graph, sources: list[Source], lines: tuple[Line, ...]) -> None:
    for source, line in zip(sources, lines, strict=True):
        if source.holders:
            rewrite(graph, source.holders[0], source.path(source.holders[0]), line.text)
        else:
            retext(source.pieces, line.text)
        graph.changed += source.holders[:1] or source.pieces


def _unclamped(
    before: tuple[Line, ...], sources: list[Source], after: tuple[Line, ...]
) -> tuple[Line, ...]:
    """An outer edge that the reviewer left alone stays the file's own."""
    spans = [source.pieces[0].span for source in sources]
    starts = {min(line.span.start for line in before): min(span.start for span in spans)}
    ends = {max(line.span.end for line in before): max(span.end for span in spans)}

    def restored(line: Line) -> Line:
        start, end = line.span
        if all(other.span.start >= start for other in after):
            start = starts.get(start, start)
        if all(other.span.end <= end for other in after):
            end = ends.get(end, end)
        return line._replace(span=Span(start, end))

    return tuple(map(restored, after))
