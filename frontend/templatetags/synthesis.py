from django import template

from corpus.pipeline.scoring.rates import Rate
from corpus.pipeline.scoring.speech import MEASURES, SpeechScore
from experiments.runs.models import Run
from experiments.synthesis import reports

register = template.Library()


@register.simple_tag
def system_report(run: Run) -> reports.SystemReport:
    return reports.report_of(run.system)


@register.filter
def figures(score: SpeechScore | None) -> list[tuple[str, Rate | None, Rate | None]]:
    """For each measure: its name, the system's figure, and the real recordings'."""
    return [
        (name, getattr(score.own, name), getattr(score.real, name)) if score else (name, None, None)
        for name in MEASURES
    ]


@register.filter
def as_measure(value: float | None, measure: str) -> str:
    return "" if value is None else reports.worded(measure, value)


@register.filter
def measure_title(measure: str) -> str:
    return MEASURES[measure]
