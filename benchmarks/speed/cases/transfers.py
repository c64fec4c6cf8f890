"""Sending files to the server, and getting corrected ELAN files back."""

import hashlib
from base64 import b64encode
from pathlib import Path

from benchmarks.inputs.recordings import long_archive
from benchmarks.inputs.short_sessions import short_sessions
from benchmarks.speed.bench import LABELLED, Bench
from benchmarks.speed.homes import Home, Site
from benchmarks.speed.registry import API, PAGE, Timing, Timings, case
from benchmarks.speed.timing import require

_TUS = {"Tus-Resumable": "1.0.0"}
_PIECE_BYTES = 8 * 2**20  # as the page sends them


@case(20, "minutes")
def upload(bench: Bench, minutes: float) -> Timings:
    archive = long_archive(bench.data, bench.work, [minutes / 2] * 2)
    yield _uploading(bench, "Upload 2 WAV files", archive)


@case(100, "sessions")
def upload_many(bench: Bench, count: float) -> Timings:
    archive = short_sessions(bench.data, bench.work / f"sessions-{count:g}", round(count))
    yield _uploading(bench, "Upload three-second files", archive)


@case(1, "hours")
def elan_download(bench: Bench, hours: float) -> Timings:
    """Of one long recording, with one line corrected."""
    built = bench.built(long_archive(bench.data, bench.work, [60 * hours]), *LABELLED)
    saving = (
        "pympi, opening and saving",
        bench.chore("save_elan", min(built.archive.rglob("*.eaf"))),
    )

    with built.home.served() as site:
        [segment] = site.api("/segments/?limit=1")["results"]
        part = {name: segment[name] for name in ("start_ms", "end_ms")}
        part |= {"text": "ngá lédi", "speaker": "someone-else"}
        site.answer(segment["item"], verdict="accept", parts=[part])

        for interface, root in ((PAGE, ""), (API, "/api/v1")):
            took, size = site.download(f"{root}/transcripts/1/corrected.eaf")
            yield Timing("Download an ELAN file", interface, took, saving, sent_bytes=size)
    bench.forget(built)


def _uploading(bench: Bench, what: str, archive: Path) -> Timing:
    """The page and the API both speak tus, at one address."""
    files = sorted(path for path in archive.rglob("*") if path.suffix in (".wav", ".eaf"))
    copying = "a checked copy", bench.chore("copy_files", archive)

    with bench.folder() as folder, Home(folder).served() as site:
        site.send("POST", "/add/", data={"name": "Uploaded"})

        def send_all() -> None:
            for path in files:
                _send(site, path)

        took = site.timed(send_all)
    return Timing(what, API, took, copying, sent_bytes=sum(one.stat().st_size for one in files))


def _send(site: Site, path: Path) -> None:
    about = {
        "Upload-Length": str(path.stat().st_size),
        "Upload-Metadata": f"path {b64encode(path.name.encode()).decode()}",
    }
    answer = site.send("POST", "/api/v1/collections/1/uploads/", headers=_TUS | about)
    address = answer.headers["Location"]

    with path.open("rb") as file:
        while piece := file.read(_PIECE_BYTES):
            about = {
                "Content-Type": "application/offset+octet-stream",
                "Upload-Offset": str(file.tell() - len(piece)),
                "Upload-Checksum": f"sha256 {b64encode(hashlib.sha256(piece).digest()).decode()}",
            }
            answer = site.send("PATCH", address, data=piece, headers=_TUS | about)
    require(answer.headers.get("Tiercel-Outcome") == "added", f"{path.name} was not added.")
