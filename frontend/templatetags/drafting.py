from django import template
from django.db.models import QuerySet

from corpus.models import Language
from experiments.runs.models import Run

register = template.Library()


@register.filter
def languages_here(run: Run) -> QuerySet[Language]:
    """Those of a run's that this home has."""
    return Language.objects.filter(code__in=run.languages).order_by("name")
