"""Find the annotations that a line was read from."""

from typing import NamedTuple

from corpus.pipeline.write_back.graph import Graph, Node, Tier
from corpus.pipeline.write_back.lines import Line
from corpus.pipeline.write_back.timeline import Timeline
from corpus.pipeline.write_back.words import text_of


class Source(NamedTuple):
    pieces: list[Node]  # on the line's own tier
    holders: list[Node]  # the aligned annotations that have just its times, nearest first

    def path(self, holder: Node) -> list[Tier]:
        """From the holder's tier down to the line's."""
        lineage = self.pieces[0].tier.lineage
        return lineage[lineage.index(holder.tier) :]


class Sources:
    def __init__(self, graph: Graph, max_overrun_ms: int) -> None:
        """At the edge of a recording, a line may fall `max_overrun_ms` short of its annotation."""
        self._graph = graph
        self._max_overrun_ms = max_overrun_ms
        self._timelines: dict[str, Timeline[list[Node]]] = {}
        self._taken: set[Node] = set()

    def take(self, lines: tuple[Line, ...]) -> list[Source] | None:
        """None if any is gone, or was taken before."""
        found: dict[Node, list[Node]] = {}
        for line in lines:
            units = self._timeline(line.tier).overlapping(line.span)
            free = (each for each in units if each[0] not in self._taken and each[0] not in found)
            unit = next((each for each in free if self._reads_as(each, line)), None)
            if unit is None:
                return None
            found[unit[0]] = unit

        self._taken.update(found)
        return [Source(unit, _holders(unit)) for unit in found.values()]

    def _timeline(self, name: str) -> Timeline[list[Node]]:
        if name not in self._timelines:
            units = self._graph.tiers[name].units if name in self._graph.tiers else []
            self._timelines[name] = Timeline((unit[0].span, unit) for unit in units if unit)
        return self._timelines[name]

    def _reads_as(self, pieces: list[Node], line: Line) -> bool:
        span = pieces[0].span
        cut_off = (line.span.start - span.start, span.end - line.span.end)
        has_its_times = all(0 <= each <= self._max_overrun_ms for each in cut_off)
        return has_its_times and text_of(pieces) == line.text


def _holders(pieces: list[Node]) -> list[Node]:
    span = pieces[0].span
    holders = []
    level = set(pieces)

    while level and all(node.span == span for node in level):
        if len(level) == 1:
            holders += [node for node in level if node.is_aligned]
        level = {node.parent for node in level if node.parent}
    return holders
