"""A probe's part of its card."""

from corpus.pipeline.release.markdown import table
from experiments.probing.tables import measures_in, results_of
from experiments.runs.cards import CardParts, percent
from experiments.runs.models import Run

_ABOUT = """\
On held-out clips, as means over languages, with 95% intervals. The files are the small networks
that were trained on the frozen encoder, and are of no use without it."""


def of_probe(run: Run) -> CardParts:
    results = results_of(run)
    rows = ([one.title, percent(results[one.name].rate)] for one in measures_in(results))
    return CardParts("feature-extraction", "probed", [_ABOUT, table(["Measure", "Result"], rows)])
