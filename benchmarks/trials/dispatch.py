"""Time jobs that do nothing, to find what it costs to deliver, claim and commit one.

python -m benchmarks.trials.dispatch [--database postgresql] [--jobs 100000] [--workers 2]
"""

from datetime import datetime

import psutil

from benchmarks.trials.site import new_site, parser_for, servers_for, wait_for

_PARTS = 4


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--jobs", type=int, default=100_000)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()

    with servers_for(options.database) as servers, new_site(servers) as site:
        site.hire(options.workers)
        workers = [psutil.Process(pid) for [pid] in site.query("SELECT pid FROM corpus_worker")]
        cpu_seconds = -_cpu_seconds(workers)
        site.call("start_idle_jobs", options.jobs)
        wait_for(site.outcome, seconds=60 + options.jobs / 10, every=1)
        cpu_seconds += _cpu_seconds(workers)

        rows = site.query("SELECT started_at, tries FROM corpus_job ORDER BY started_at")
        starts = [datetime.fromisoformat(str(started)).timestamp() for started, _ in rows]
        repeated = sum(tries > 1 for _, tries in rows)
        print(f"The build ended as {site.outcome()}, and {repeated} jobs ran twice.")

    seconds = starts[-1] - starts[0]
    print(
        f"{options.jobs:,} jobs in {seconds:.1f} s: {options.jobs / seconds:.0f} a second, "
        f"or {1000 * seconds * options.workers / options.jobs:.1f} ms of a worker's time each."
    )
    print(f"The workers' own processor time: {1000 * cpu_seconds / options.jobs:.1f} ms a job.")
    step = options.jobs // _PARTS
    rates = [step / (starts[(part + 1) * step] - starts[part * step]) for part in range(_PARTS)]
    print("Jobs a second, by quarter:", ", ".join(f"{rate:.0f}" for rate in rates))


def _cpu_seconds(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


if __name__ == "__main__":
    main()
