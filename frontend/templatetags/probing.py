from typing import Any

from django import template

from experiments.probing import tables
from experiments.runs.models import Run
from experiments.runs.selectors import runs_for

register = template.Library()


@register.inclusion_tag("probes/table.html")
def probe_table(table: tables.ProbeTable) -> dict[str, Any]:
    rows = [(row, [row.results[name] for name in table.measures]) for row in table.rows]
    return {"table": table, "measures": tables.measures_in(table.measures), "rows": rows}


@register.inclusion_tag("probes/results.html", takes_context=True)
def probe_results(context: template.RequestContext, run: Run) -> dict[str, Any]:
    results = tables.results_of(run)
    codes = sorted({code for one in results.values() for code in one.languages})
    table = tables.table_with(run, runs_for(context.request.user)) if run.finished_at else None
    if table:
        table.notes = [note for note in table.notes if note not in run.notes]
    return {
        "run": run,
        "table": table,
        "measures": tables.measures_in(results),
        "results": list(results.values()),
        "languages": [
            (code, [(one.result_id, one.languages.get(code)) for one in results.values()])
            for code in codes
        ],
    }
