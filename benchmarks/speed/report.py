"""Results as a Markdown table, or as JSON."""

from dataclasses import asdict
from typing import Any

from benchmarks.speed.registry import Target, Timing
from benchmarks.speed.results import Results, Row, speed_of, worst_first

_HEADINGS = (
    *("What", "By", "Input", "A tenth", "Whole", "Processor", "Growth", "Memory", "Sent"),
    *("Beside", "Its time", "Speed, a tenth", "Speed", "Target", "Met"),
)


def as_text(results: Results) -> str:
    table = [_HEADINGS, ["---"] * len(_HEADINGS), *map(_cells, worst_first(results.rows))]
    parts = ["\n".join(f"| {' | '.join(cells)} |" for cells in table)] if results.rows else []

    parts += [f"Not timed: {what}" for what in results.untimed]
    parts += [f"FAILED: {failure}" for failure in results.failures]
    return "\n\n".join(parts)


def as_plain(results: Results) -> dict[str, Any]:
    rows = [
        {
            "case": row.case,
            "what": row.large.what,
            "interface": row.large.interface,
            "input": row.size,
            "small": row.small and _figures(row.small),
            "large": _figures(row.large),
            "growth": row.growth,
            "target": row.large.target and asdict(row.large.target),
            "met": row.is_met,
        }
        for row in worst_first(results.rows)
    ]
    return {"rows": rows, "untimed": results.untimed, "failures": results.failures}


def _figures(timing: Timing) -> dict[str, Any]:
    return {
        "seconds": timing.took.seconds,
        "processor_seconds": timing.took.processor,
        "peak_bytes": timing.took.peak_bytes,
        "sent_bytes": timing.sent_bytes,
        "beside": timing.beside and timing.beside[0],
        "its_seconds": timing.beside and timing.beside[1].seconds,
        "speed": speed_of(timing),
    }


def _cells(row: Row) -> list[str]:
    large = row.large
    return [
        large.what,
        large.interface,
        row.size,
        _time(row.small.took.seconds if row.small else None),
        _time(large.took.seconds),
        _time(large.took.processor),
        _times(row.growth),
        _size(large.took.peak_bytes),
        _size(large.sent_bytes),
        large.beside[0] if large.beside else "",
        _time(large.beside[1].seconds if large.beside else None),
        _times(speed_of(row.small)),
        _times(speed_of(large)),
        _limits(large.target or Target()),
        {None: "", True: "yes", False: "**no**"}[row.is_met],
    ]


def _limits(target: Target) -> str:
    limits = {
        f"≤ {_time(target.seconds)}": target.seconds,
        f"≥ {_times(target.speed)}": target.speed,
        f"≤ {_size(target.peak_bytes)}": target.peak_bytes,
        f"≤ {_size(target.sent_bytes)} sent": target.sent_bytes,
    }
    return ", ".join(words for words, limit in limits.items() if limit)


def _time(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{1000 * seconds:.0f} ms" if seconds < 1 else f"{seconds:,.1f} s"


def _times(ratio: float | None) -> str:
    if ratio is None:
        return ""
    return f"{ratio:.2f}×" if ratio < 10 else f"{ratio:,.0f}×"


def _size(count: float | None) -> str:
    if count is None:
        return ""
    if count < 1e6:
        return f"{count / 1e3:.0f} kB"
    return f"{count / 1e6:.1f} MB" if count < 1e7 else f"{count / 1e6:,.0f} MB"
