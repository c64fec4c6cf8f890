"""What the page's script needs to draw a table of statistics: its points, each with its link."""

from typing import Any

from corpus.statistics.table import Table
from frontend.tables import Links

_MOST_BARS = 20


def chart_of(table: Table, links: Links) -> dict[str, Any] | None:
    """None for a table that is only read."""
    columns = {column.name: column for column in table.columns}
    if table.name == "map":
        kind, label, value = "map", "name", "hours"
    elif table.name == "funnel":
        kind, label, value = "funnel", "step", "hours"
    elif "range" in columns:
        kind, label, value = "histogram", "range", "segments"
    elif table.name in ("domains", "families", "bins"):
        kind, label, value = "bars", table.columns[0].name, table.columns[1].name
    else:
        return None

    rows = table.rows[:_MOST_BARS] if kind == "bars" else table.rows
    chart = {
        "kind": kind,
        "name": table.name,
        "axis": columns[label].label,
        "unit": columns[value].label,
        "labels": [row.values[label] for row in rows],
        "values": [round(row.values[value], 5) for row in rows],
        "links": [links.behind(row, columns[value]) for row in rows],
    }
    if kind == "map":
        chart["places"] = [(row.values["longitude"], row.values["latitude"]) for row in rows]
    if kind == "histogram":
        chart["edges"] = [row.filters[f"{table.name}_below"] for row in rows[:-1]]
    return chart if any(chart["values"]) else None
