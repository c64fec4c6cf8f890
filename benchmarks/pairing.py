"""Time pairing on made-up archives of growing size: `python -m benchmarks.pairing`."""

import time

from corpus.pipeline.annotations.model import MediaLink
from corpus.pipeline.pairing.match import match_files
from corpus.pipeline.pairing.model import Media, Transcript
from corpus.pipeline.pairing.settings import PairingSettings

# Where a session's recording and its annotation file lie.
LAYOUTS = {
    "One folder": ("hill/story_{}.wav", "hill/story_{}.eaf"),
    "A folder each, all called audio.wav": ("hill/s{}/audio.wav", "hill/s{}/audio.eaf"),
    "Separate trees, dated names": ("audio/hill/tape{}.wav", "elan/hill/tape{}_20260101.eaf"),
}


def seconds_to_pair(recording: str, transcript: str, sessions: int) -> float:
    media, transcripts = [], []
    for number in range(sessions):
        path = recording.format(number)
        link = MediaLink(f"file:///D:/{path}", "./" + path.rpartition("/")[2])
        media.append(Media(path, str(number), 60_000, 48_000, True, False))
        transcripts.append(Transcript(transcript.format(number), (link,), 50_000))

    started = time.process_time()
    pairings = match_files(media, transcripts, "archive", PairingSettings()).pairings
    seconds = time.process_time() - started

    for own, text in zip(media, transcripts, strict=True):
        pairing = pairings[text.path]
        assert (pairing.state, pairing.candidates[0].path) == ("paired", own.path)
    return seconds


if __name__ == "__main__":
    print("CPU seconds for 1,000 and 10,000 sessions")
    for name, layout in LAYOUTS.items():
        print(name, *(f"{seconds_to_pair(*layout, size):.2f}" for size in (1000, 10_000)), sep="\t")
