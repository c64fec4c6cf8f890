"""Time a build with one worker and with two, each on one thread.

    python -m benchmarks.trials.scaling FOLDER [--database postgresql] [--runs 3]

FOLDER is an archive. The workers are listening before the clock starts. The clock covers the whole
build, with the stages that only one worker can do.
"""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from statistics import median

from benchmarks.trials.site import Servers, new_site, parser_for, servers_for, wait_for


@dataclass(frozen=True)
class Run:
    seconds: float
    audio_hours: float
    work: dict[str, tuple[int, float]]  # jobs and their seconds, by kind


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("archive", type=Path, metavar="FOLDER")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()

    runs: dict[int, list[Run]] = {1: [], 2: []}
    with servers_for(options.database) as servers:
        for _ in range(options.runs):
            for workers, own in runs.items():
                own.append(build(servers, options.archive.resolve(), workers))
                print(f"{workers} at work: {own[-1].seconds:.1f} s", flush=True)

    one, two = (median(run.seconds for run in own) for own in runs.values())
    print(f"Two workers are {one / two:.2f} times as fast as one, by the medians.")

    alone = runs[1][-1]
    print(f"\nOne worker's time, for {alone.audio_hours:.2f} hours of audio:")
    for kind, (jobs, seconds) in sorted(alone.work.items(), key=lambda item: -item[1][1]):
        print(f"{kind:>16}{jobs:6} jobs{seconds:8.2f} s")


def build(servers: Servers | None, archive: Path, workers: int) -> Run:
    with new_site(servers) as site:
        site.hire(workers)
        site.call("start_build", archive, site.out, "")
        if wait_for(site.outcome, seconds=24 * 3600, every=1) != "released":
            raise SystemExit(f"The build made no release: it ended as {site.outcome()}.")

        [times] = site.query("SELECT started_at, ended_at FROM corpus_build")
        started, ended = (datetime.fromisoformat(str(time)) for time in times)
        [[ms]] = site.query("SELECT sum(duration_ms) FROM corpus_recording")
        kinds = site.query("SELECT kind, count(*), sum(seconds) FROM corpus_job GROUP BY kind")
        work = {kind: (jobs, seconds) for kind, jobs, seconds in kinds}
        return Run((ended - started).total_seconds(), float(ms) / 3_600_000, work)


if __name__ == "__main__":
    main()
