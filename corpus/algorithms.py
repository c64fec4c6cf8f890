"""Work is keyed by its inputs, of which the code is one. Raise a number when its result changes.

Folders that take new files are keyed by their source too, so a change there needs no new number.
"""

from pathlib import Path

from corpus import pipeline
from corpus.pipeline.digests import digest
from corpus.pipeline.files import FileKind


def _with_source(number: int, folder: str) -> int:
    files = Path(pipeline.__file__).parent.glob(f"{folder}/**/*.py")
    sources = sorted(file.read_text(encoding="utf-8") for file in files)
    return int(digest(number, sources)[:7], 16)  # it has to fit an integer column


READERS = {
    FileKind.MEDIA: 1,
    FileKind.ANNOTATION: 2,
    FileKind.METADATA: _with_source(2, "metadata/readers"),
}
CATALOGUE = _with_source(4, "tiers")  # pairing, tier scores and metadata
SEGMENTS = 2  # from tiers
SOUND = 1  # voice activity, checks of the sound, SNR and C50
TEXT_CHECKS = _with_source(2, "checks")
CONTACT_SPEECH = 1  # what Whisper hears in a segment
TURNS = 1  # diarization
CLIPS = 1  # from turns
SHARDS = 2  # their bytes
