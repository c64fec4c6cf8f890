"""An ELAN file with corrections applied, and everything else as it was."""

from collections.abc import Sequence
from pathlib import Path

from corpus.pipeline.text import nfc
from corpus.pipeline.write_back.aside import set_aside
from corpus.pipeline.write_back.graph import Graph
from corpus.pipeline.write_back.lines import Correction, Line
from corpus.pipeline.write_back.markup import Markup
from corpus.pipeline.write_back.saving import save

__all__ = ["Correction", "Line", "corrected_eaf"]


def corrected_eaf(path: Path, corrections: Sequence[Correction]) -> bytes:
    if not corrections:
        return path.read_bytes()

    markup = Markup(path)
    graph = Graph(markup.root)
    tiers = graph.tiers.values()
    units = (unit for tier in tiers for unit in tier.units if len(unit) == 1)
    nodes = {Line(n.tier.name, n.span, nfc(n.text)): n for (n,) in units}

    aside: list[Line] = []
    for each in corrections:
        same = [line[:2] for line in each.before] == [line[:2] for line in each.after]
        if same and all(line in nodes for line in each.before):
            for old, new in zip(each.before, each.after, strict=True):
                nodes[old].text = new.text
                graph.changed.append(nodes[old])
        else:
            aside += each.after

    set_aside(graph, aside)
    save(graph)
    return markup.saved()
