"""Making a release again, in each format, and taking material out of it."""

import os
import shutil
from collections.abc import Callable

from benchmarks.speed.bench import CORPUS_HOURS, Bench, Built
from benchmarks.speed.homes import Site, clips_in
from benchmarks.speed.registry import API, COMMAND, PAGE, Target, Timing, Timings, case
from benchmarks.speed.timing import Took, peer, require
from corpus.pipeline.release.folder import read_manifest
from corpus.pipeline.release.formats import FORMATS, PARQUET

_OTHER_FORMATS = [one for one in FORMATS if one != PARQUET]


@case(CORPUS_HOURS, "hours")
def rebuild(bench: Bench, hours: float) -> Timings:
    built = bench.corpus(hours)
    reading = "hashing the archive", peer("chores", "hash_files", built.archive)
    yield Timing("Build FLAC files, with SNR and C50", COMMAND, built.first, reading)
    yield from _rebuilds(built, [], None)


@case(20, "hours", slow=True)
def long_rebuild(bench: Bench, hours: float) -> Timings:
    """From this size on, a rebuild should take a twentieth of the first build of Parquet."""
    yield from _rebuilds(bench.corpus(hours), _OTHER_FORMATS, Target(speed=20))


@case(CORPUS_HOURS / 10, "hours")
def formats(bench: Bench, hours: float) -> Timings:
    """The clips have been cut already. A download converts them when it is first asked for."""
    built = bench.corpus(hours)
    home = built.home
    saving = "a loop that saves clips", bench.chore("clips", home.release)
    besides = dict.fromkeys(FORMATS, saving)
    besides[PARQUET] = "a checked copy", bench.chore("copy_files", home.release)
    besides["kaldi"] = "a loop that decodes clips", bench.chore("decoded_clips", home.release)
    besides["espnet"] = "a loop that encodes clips", bench.chore("encoded_clips", home.release)

    for format in [*_OTHER_FORMATS, PARQUET]:
        yield Timing(f"Export as {format}", COMMAND, _export(built, format), besides[format])

    with home.served() as site:
        release = max(one["id"] for one in site.api("/releases/")["results"])
        accepting = {"terms": "accepted", "name": "A researcher", "email": "a@example.org"}
        addresses = site.api(f"/releases/{release}/downloads/", accepting)["addresses"]
        for format in (PARQUET, "flac", "kaldi"):  # one for each kind of sound file
            took, size = site.download(addresses[format])
            yield Timing(f"Download as {format}", API, took, besides[format], sent_bytes=size)


@case(CORPUS_HOURS, "hours")
def removal(bench: Bench, hours: float) -> Timings:
    """One recording goes from the database, the stored releases and a downloaded copy."""
    built, source = bench.corpus(hours), "mboshi/talk-001.flac"
    home = built.home
    filtering = "filtering its shards", bench.chore("filter_shards", home.release, source)

    with bench.folder() as folder:
        copy = shutil.copytree(home.release, folder / "copy", copy_function=os.link)
        before = clips_in(copy)

        took = home.tiercel("remove", "--recording", source, "--reason", "A trial", "--yes")
        yield Timing("Remove a recording", COMMAND, took, filtering)

        (folder / "list").write_text(home.tiercel("removal-list").output)
        took = home.tiercel("apply-removals", copy, folder / "list")
        require(clips_in(copy) < before, "The copy lost no clip.")
        yield Timing("`tiercel apply-removals`", COMMAND, took, filtering)

    with home.served() as site:
        request = site.hold("talk-002")
        previewed = {"previewed": site.api(f"/requests/{request}/preview/")["previewed"]}

        def uphold() -> None:
            removal = site.api(f"/requests/{request}/uphold/", previewed)["id"]
            site.wait_until(lambda: site.api(f"/removals/{removal}/")["finished_at"])

        yield Timing("Remove a recording", API, site.timed(uphold), filtering)
        site.wait_for_builds()


def _rebuilds(built: Built, formats: list[str], target: Target | None) -> Timings:
    what, first = "Rebuild after a decision", ("the first build", built.first)
    yield Timing(what, COMMAND, _by_command(built, _reject_one, PARQUET), first, target)
    for interface, path in ((PAGE, "/archives/1/rebuild/"), (API, "/api/v1/archives/1/builds/")):
        yield Timing(what, interface, _by_server(built, path), first, target)

    for format in formats:
        _export(built, format)
        took = _by_command(built, _reject_one, format)
        yield Timing(f"{what}, as {format}", COMMAND, took, first, target)
    if formats:
        _export(built, PARQUET)

    took = _by_command(built, lambda site: site.hold("talk-000"), PARQUET)
    yield Timing("Rebuild after a hold", COMMAND, took, first, target)


def _export(built: Built, format: str) -> Took:
    shutil.rmtree(built.home.release)
    return built.home.build(built.archive, "--format", format)


def _reject_one(site: Site) -> None:
    [segment] = site.api("/segments/?outcome=ready&limit=1")["results"]
    site.answer(segment["item"], verdict="reject")


def _by_command(built: Built, change: Callable[[Site], object], format: str) -> Took:
    before = _released(built)
    with built.home.served() as site:
        change(site)
        site.wait_for_builds()

    took = built.home.build(built.archive, "--format", format)
    require(_released(built) < before, "The rebuild did not take in the change.")
    return took


def _by_server(built: Built, path: str) -> Took:
    """On a server that has yet to start its workers."""
    before = _released(built)
    with built.home.served() as site:
        _reject_one(site)
        took = site.build(path)

    require(_released(built) < before, "The rebuild did not take in the change.")
    return took


def _released(built: Built) -> int:
    manifest = read_manifest(built.home.release)
    return sum(one.clips for one in manifest.shards) if manifest else 0
