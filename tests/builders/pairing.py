"""Files as pairing sees them. A recording lasts a minute, and annotations fill 50 s of it."""

from corpus.pipeline.annotations.model import MediaLink
from corpus.pipeline.pairing.match import match_files
from corpus.pipeline.pairing.model import Media, Transcript
from corpus.pipeline.pairing.settings import PairingSettings


def media(path, ms=60_000, *, digest="", rate=48_000, session=""):
    extension = path.rpartition(".")[2].lower()
    is_lossless = extension in ("wav", "flac")
    return Media(path, digest or path, ms, rate, is_lossless, extension in ("mp4", "mpg"), session)


def eaf(path, *links, end=50_000, session=""):
    links = tuple(MediaLink(link) if isinstance(link, str) else link for link in links)
    return Transcript(path, links, end, session)


def match(*files, chosen=None):
    """Takes paths, or what `media` and `eaf` return."""
    files = [_from_path(file) if isinstance(file, str) else file for file in files]
    recordings = [file for file in files if isinstance(file, Media)]
    transcripts = [file for file in files if isinstance(file, Transcript)]
    return match_files(recordings, transcripts, "archive", PairingSettings(), chosen or {})


def first_pairing(*files, chosen=None):
    """The pairing of the first file given."""
    path = files[0] if isinstance(files[0], str) else files[0].path
    return match(*files, chosen=chosen).pairings[path]


def paired_with(*files):
    """The recording that the first file is paired with, or else its state."""
    pairing = first_pairing(*files)
    return pairing.candidates[0].path if pairing.state == "paired" else pairing.state


def _from_path(path):
    return eaf(path) if path.lower().endswith((".eaf", ".textgrid")) else media(path)
