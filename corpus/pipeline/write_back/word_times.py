"""Add a tier of words, each at its own time, for each tier of transcriptions."""

from collections.abc import Iterable
from itertools import groupby

from corpus.pipeline.spans import Span
from corpus.pipeline.write_back.aside import add_free_tier
from corpus.pipeline.write_back.graph import Graph, Node, Slot
from corpus.pipeline.write_back.lines import Line


def add_word_tiers(graph: Graph, words: Iterable[Line]) -> None:
    """They are top-level, since ELAN allows no times under a tier that only refers to another.

    One that an earlier download brought is left alone: someone may have worked on it since.
    """
    earlier = set(graph.tiers)
    for source, own in groupby(sorted(words), key=lambda word: word.tier):
        name = f"aligned-words@{source.rpartition('@')[2]}"
        if name in graph.tiers and name not in earlier:
            name = f"aligned-words@{source.replace('@', '-')}"
        if name in graph.tiers:
            continue

        tier, reached = add_free_tier(graph, name, like=source), 0
        for _, (start, end), text in own:
            span = Span(max(start, reached), end)
            if span.length > 0:
                graph.changed.append(Node(tier, text, span, start=Slot(span.start), end=Slot(end)))
                reached = end
