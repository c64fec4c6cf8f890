"""Checking a home or a release, backing up and restoring."""

from benchmarks.speed.bench import CORPUS_HOURS, Bench, Built
from benchmarks.speed.homes import Home
from benchmarks.speed.registry import COMMAND, Timing, Timings, case
from benchmarks.speed.timing import peer


@case(CORPUS_HOURS, "hours")
def keeping(bench: Bench, hours: float) -> Timings:
    yield from _keeping(bench, bench.corpus(hours), "")


@case(10_000, "sessions", slow=True)
def keeping_sessions(bench: Bench, count: float) -> Timings:
    yield from _keeping(bench, bench.sessions(count), ", of short files")


def _keeping(bench: Bench, built: Built, kind: str) -> Timings:
    home = built.home
    hashing = "hashing the release", peer("chores", "hash_files", home.release)
    yield Timing(f"`tiercel verify`{kind}", COMMAND, home.tiercel("verify", home.release), hashing)

    hashing = "hashing archive and home", peer("chores", "hash_files", built.archive, home.folder)
    yield Timing(f"`tiercel check`{kind}", COMMAND, home.tiercel("check"), hashing)

    copying = "a checked copy of the home", bench.chore("copy_files", home.folder)
    with bench.folder() as folder:
        took = home.tiercel("backup", folder / "backup.zip")
        yield Timing(f"`tiercel backup`{kind}", COMMAND, took, copying)

        took = Home(folder).tiercel("restore", folder / "backup.zip")
        yield Timing(f"`tiercel restore`{kind}", COMMAND, took, copying)
