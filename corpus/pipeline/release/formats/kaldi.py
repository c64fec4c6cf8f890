"""Kaldi: a data directory for each group. Kaldi reads FLAC only through a shell, so it gets WAV."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from corpus.pipeline.digests import digest
from corpus.pipeline.release.data_directory import RESERVED, Utterance, data_directories
from corpus.pipeline.release.index import Entry
from corpus.pipeline.release.layout import Layout, Line, Sound, lacks_text

LOADING = """\
Each folder in `data/` is a Kaldi data directory for one subset, language and split. `text` holds
`text_normalised`; the unlabelled subset has none. An utterance's id is its speaker's code, `-`,
and the clip's id.

The paths in `wav.scp` lead from this folder. Run Kaldi here, or link the audio into your recipe,
and work on a copy of the directory:

```sh
ln -s /path/to/this/folder/audio audio
utils/copy_data_dir.sh /path/to/this/folder/$folder data/$split
```
"""


def _lists(sounds: Iterable[Sound]) -> Iterator[Line]:
    return data_directories(map(_utterance, sounds))


def _utterance(sound: Sound) -> Utterance:
    entry = sound.first
    speaker = _code(entry.clip["collection"], entry.clip["speaker"] or entry.recording)

    seconds = f"{sound.seconds:.6f}"
    values = {"wav.scp": sound.path, "utt2dur": seconds, "reco2dur": seconds}
    if sound.group.has_text:
        values["text"] = entry.text
    return Utterance(
        sound.group.folder, f"{speaker}-{entry.id}", speaker, values, [*entry.timed_words]
    )


@lru_cache
def _code(collection: str, speaker: str) -> str:
    """Codes of one length sort alike alone and as prefixes, whatever the speakers' names."""
    return "s" + digest(collection, speaker)[:12]


def _unfit(entry: Entry) -> str:
    return "reserved-symbol" if RESERVED.search(entry.text) else lacks_text(entry)


LAYOUT = Layout(_lists, audio="wav", unfit=_unfit)
