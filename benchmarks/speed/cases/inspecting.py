"""Choosing tiers, pairing files and finding who speaks."""

import shutil

from benchmarks.inputs.talks import talks
from benchmarks.speed.bench import Bench
from benchmarks.speed.homes import Home, clips_in
from benchmarks.speed.registry import COMMAND, LIBRARY, Target, Timing, Timings, case
from benchmarks.speed.timing import clocked, peer, require
from corpus.home import models_folder
from corpus.pipeline.annotations.model import MediaLink
from corpus.pipeline.networks.store import SEGMENTATION, fetch
from corpus.pipeline.pairing.match import match_files
from corpus.pipeline.pairing.model import Media, Transcript
from corpus.pipeline.pairing.settings import PairingSettings

# Where a session's recording and its annotation file lie.
_LAYOUTS = {
    "in one folder": ("hill/story_{}.wav", "hill/story_{}.eaf"),
    "all called audio.wav": ("hill/s{}/audio.wav", "hill/s{}/audio.eaf"),
    "in separate trees": ("audio/hill/tape{}.wav", "elan/hill/tape{}_20260101.eaf"),
}


@case(10, "copies of the ELAN files")
def tiers(bench: Bench, copies: float) -> Timings:
    with bench.folder() as folder:
        for number in range(max(1, round(copies))):
            shutil.copytree(
                bench.data / "elan", folder / str(number), copy_function=shutil.copyfile
            )

        took = Home(folder).tiercel("tiers", *folder.glob("*/*/"), "--format", "csv")
        opening = peer("chores", "open_elan", folder)
    yield Timing("`tiercel tiers`", COMMAND, took, ("pympi, only opening them", opening))


@case(10, "minutes")
def diarize(bench: Bench, minutes: float) -> Timings:
    """Speakers are linked by WeSpeaker only if this computer has its model."""
    archive = talks(bench.data, bench.work, minutes, is_transcribed=False)
    sound, model = min(archive.rglob("*.flac")), fetch(SEGMENTATION, models_folder())
    once = "one pass of the model", peer("chores", "segment_once", sound, model)

    with bench.folder() as folder:
        home = Home(folder)
        took = home.tiercel("diarize", sound)
        require("SPEAKER" in took.output, "Nobody was heard.")
        yield Timing("`tiercel diarize`", COMMAND, took, once, Target(peak_bytes=1.5e9))

        took = home.build(archive)
        require(clips_in(home.release), "It made no clips.")
        yield Timing("Build an untranscribed recording", COMMAND, took, once)


@case(10_000, "sessions")
def pairing(bench: Bench, count: float) -> Timings:
    for layout, places in _LAYOUTS.items():
        yield _pairing(layout, *places, round(count))


def _pairing(layout: str, recording: str, transcript: str, count: int) -> Timing:
    media, transcripts = [], []
    for number in range(count):
        path = recording.format(number)
        link = MediaLink(f"file:///D:/{path}", "./" + path.rpartition("/")[2])
        media.append(Media(path, str(number), 60_000, 48_000, True, False))
        transcripts.append(Transcript(transcript.format(number), (link,), 50_000))

    def pair() -> None:
        pairings = match_files(media, transcripts, "archive", PairingSettings()).pairings
        found = [pairings[one.path].candidates[0].path for one in transcripts]
        require(found == [one.path for one in media], "A file was paired wrongly.")

    return Timing(f"Pair files {layout}", LIBRARY, clocked(pair))
