"""Have one file crash its worker every time, and see that the rest are released.

    python -m benchmarks.trials.crashes [--database postgresql]

No file is known to crash the real decoder, so `faulty_decoder/` stands in for one that does.
"""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pyarrow.parquet as pq

from benchmarks.trials.site import SAMPLE, Servers, new_site, parser_for, servers_for, wait_for

_POISON = "saami/smj01.flac"


@dataclass(frozen=True)
class Result:
    sources: set[str]  # those that the release has clips from
    set_aside: dict[str, str]
    crashes: int


def main() -> None:
    options = parser_for(__doc__).parse_args()
    with servers_for(options.database) as servers:
        every = build(servers, SAMPLE, _POISON, stage="nowhere").sources
        is_met = _POISON in every
        for stage in ("read", "listen", "cut"):
            result = build(servers, SAMPLE, _POISON, stage)
            print(f"In {stage}: {result.crashes} crashes, then set aside {[*result.set_aside]}.")
            print(f"  {len(result.sources)} of {len(every)} recordings were released.")
            is_met &= result.sources == every - {_POISON} and [*result.set_aside] == [_POISON]
    sys.exit(not is_met)


def build(servers: Servers | None, archive: Path, poison: str, stage: str) -> Result:
    with new_site(servers) as site:
        paths = [str(Path(__file__).with_name("faulty_decoder")), os.environ.get("PYTHONPATH", "")]
        site.environment |= {
            "PYTHONPATH": os.pathsep.join(filter(None, paths)),
            "CRASH_ON": str(archive / poison),
            "CRASH_IN": stage,
        }
        site.start("worker", "--workers", 2, "--device", "cpu")
        site.call("start_build", archive, site.out, "labelled")
        wait_for(site.outcome, every=0.2)

        shards = [pq.read_table(path, columns=["source"]) for path in site.out.rglob("*.parquet")]
        faults = site.query("SELECT path, fault FROM corpus_sourcefile WHERE fault_may_pass")
        [[crashes]] = site.query("SELECT sum(failures) FROM corpus_job")
        sources = {source for shard in shards for source in shard["source"].to_pylist()}
        return Result(sources, dict(faults), crashes)


if __name__ == "__main__":
    main()
