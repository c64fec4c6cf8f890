"""Time every feature on an input and on a tenth of it, beside its peer, and print the worst first.

DATA_FOLDER holds archive/mboshi/, truth/mboshi/segments.csv and elan/. Each case's rows go to
standard error as it ends, and the whole table to standard output. It exits 1 if a case failed.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.speed.bench import Bench
from benchmarks.speed.registry import Case, all_cases
from benchmarks.speed.report import as_plain, as_text
from benchmarks.speed.results import Results, run_case


def main() -> None:
    cases = all_cases()
    options = _parser(cases).parse_args()
    if options.only:
        cases = [one for one in cases if one.name in options.only]
    elif not options.all:
        cases = [one for one in cases if not one.is_slow]

    results = Results()
    options.work.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=options.work) as scratch:
        bench = Bench(options.data.resolve(), options.work.resolve(), Path(scratch).resolve())
        for case in cases:
            started = time.monotonic()
            results.add(own := run_case(case, bench, options.scale))
            seconds = time.monotonic() - started
            print(f"{case.name}, in {seconds:.0f} s\n\n{as_text(own)}\n", file=sys.stderr)

    print(json.dumps(as_plain(results), indent=1) if options.json else as_text(results))
    sys.exit(1 if results.failures else 0)


def _parser(cases: list[Case]) -> argparse.ArgumentParser:
    usual, slow = ([one.name for one in cases if one.is_slow == kind] for kind in (False, True))
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description=__doc__,
        epilog=f"Cases: {', '.join(usual)}. Slow cases: {', '.join(slow)}.",
    )
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--only", nargs="+", choices=usual + slow, metavar="NAME")
    parser.add_argument("--all", action="store_true", help="run the slow cases too")
    parser.add_argument("--json", action="store_true", help="print JSON in place of the table")
    parser.add_argument(
        "--scale", type=float, default=1, help="multiply every size; targets are then not judged"
    )
    parser.add_argument(
        "--work",
        type=Path,
        default=Path(tempfile.gettempdir()) / "bench",
        help="where inputs are kept between runs (default: %(default)s)",
    )
    return parser


if __name__ == "__main__":
    main()
