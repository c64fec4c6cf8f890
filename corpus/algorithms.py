"""Work is keyed by its inputs, of which the code is one. Raise a number when its result changes."""

from corpus.pipeline.files import FileKind

READERS = {FileKind.MEDIA: 1, FileKind.ANNOTATION: 1, FileKind.METADATA: 2}
CATALOGUE = 3  # pairing, tier scores and metadata
SEGMENTS = 2  # from tiers
SOUND = 1  # voice activity, checks of the sound, SNR and C50
TEXT_CHECKS = 2
CONTACT_SPEECH = 1  # what Whisper hears in a segment
TURNS = 1  # diarization
CLIPS = 1  # from turns
SHARDS = 2  # their bytes
