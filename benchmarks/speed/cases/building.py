"""First builds of each kind of archive, beside a researcher's script."""

from dataclasses import replace
from pathlib import Path

from benchmarks.inputs.compressed import compressed
from benchmarks.inputs.recordings import long_archive
from benchmarks.speed.bench import LABELLED, Bench, Built
from benchmarks.speed.homes import clips_in
from benchmarks.speed.registry import API, COMMAND, Target, Timing, Timings, case
from benchmarks.speed.timing import Took, peer, require

_TWICE_THE_SCRIPT = Target(speed=2, peak_bytes=1e9)


@case(4, "hours")
def wav(bench: Bench, hours: float) -> Timings:
    archive = long_archive(bench.data, bench.work, [60 * hours / 8] * 8)
    yield _alone(bench, "Build 8 WAV files", archive, _TWICE_THE_SCRIPT)


@case(4, "hours", slow=True)
def one_wav(bench: Bench, hours: float) -> Timings:
    archive = long_archive(bench.data, bench.work, [60 * hours])
    yield _alone(bench, "Build one WAV file", archive, _TWICE_THE_SCRIPT)


@case(20, "minutes")
def compressed_sources(bench: Bench, minutes: float) -> Timings:
    original = long_archive(bench.data, bench.work, [minutes / 2] * 2)
    for suffix, kind in (("mp3", "MP3"), ("opus", "Opus"), ("mp4", "video")):
        yield _alone(bench, f"Build 2 {kind} files", compressed(original, suffix))


@case(10_000, "sessions")
def sessions(bench: Bench, count: float) -> Timings:
    built = bench.sessions(count)
    archive, home = built.archive, built.home
    script = _script(bench, built)
    yield Timing("Build three-second files", COMMAND, built.first, ("script", script))

    listing = "listing the files", peer("chores", "list_files", archive)
    took = home.build(archive, *LABELLED)
    yield Timing("Rescan, unchanged", COMMAND, took, listing, Target(seconds=10))

    with home.served() as site:
        took = site.build()
    yield Timing("Rescan, unchanged", API, took, listing, Target(seconds=10))

    edited = max(archive.rglob("*.eaf"))
    original = edited.read_bytes()
    try:
        edited.write_bytes(original.replace(b"</ANNOTATION_VALUE>", b"a</ANNOTATION_VALUE>"))
        took = home.build(archive, *LABELLED)
    finally:
        edited.write_bytes(original)
    yield Timing("Rebuild after editing one ELAN file", COMMAND, took, ("script", script))


def _alone(bench: Bench, what: str, archive: Path, target: Target | None = None) -> Timing:
    """No other case needs its home."""
    built = bench.built(archive, *LABELLED)
    script = _script(bench, built)
    bench.forget(built)
    return Timing(what, COMMAND, built.first, ("script", script), target)


def _script(bench: Bench, built: Built) -> Took:
    """It reads no video, so the sound is first taken out of that."""
    with bench.folder() as folder:
        archive, extracting = built.archive, 0.0
        if any(archive.rglob("*.mp4")):
            archive = folder / "sound"
            extracting = peer("chores", "extract_sound", built.archive, archive).seconds

        took = peer("build", archive, folder / "shards")
        ours, theirs = clips_in(built.home.release), clips_in(folder / "shards")

    require(abs(ours - theirs) <= theirs / 100, f"Tiercel made {ours} clips, the script {theirs}.")
    return replace(took, seconds=took.seconds + extracting)
