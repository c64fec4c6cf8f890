"""Lhotse: a `MonoCut` for each clip, with its recording and one supervision."""

from collections.abc import Iterable, Iterator

from corpus.pipeline.release.layout import Layout, Line, Sound, json_line

LOADING = """\
Each folder in `data/` has the Lhotse cuts of one subset, language and split. Their paths lead
from this folder, so give Lhotse its place. A supervision's text is `text_normalised`, and its
`custom` has the other columns.

```python
from lhotse import CutSet

folder = "path/to/this/folder"
cuts = CutSet.from_file(f"{folder}/$folder/cuts.jsonl").with_recording_path_prefix(folder)
samples = next(iter(cuts)).load_audio()
```
"""

# Lhotse looks a name up on the supervision before it looks in `custom`, which hides these.
_RENAMED = {"text": "text_verbatim", "start": "source_start", "end": "source_end"}
_IN_SUPERVISION = {"id", "text_normalised", "duration", "language", "speaker"}


def _lists(sounds: Iterable[Sound]) -> Iterator[Line]:
    for sound in sounds:
        yield f"{sound.group.folder}/cuts.jsonl", json_line(_cut(sound))


def _cut(sound: Sound) -> dict[str, object]:
    entry = sound.first
    whole = {"id": entry.id, "start": 0, "duration": sound.seconds, "channel": 0}
    recording = {
        "id": entry.id,
        "sources": [{"type": "file", "channels": [0], "source": sound.path}],
        "sampling_rate": entry.rate,
        "num_samples": entry.samples,
        "duration": sound.seconds,
        "channel_ids": [0],
    }
    supervision = {
        **whole,
        "recording_id": entry.id,
        "language": sound.group.language,
        "speaker": entry.clip["speaker"],
        "custom": {
            _RENAMED.get(name, name): value
            for name, value in entry.clip.items()
            if name not in _IN_SUPERVISION
        },
    }
    if sound.group.has_text:
        supervision["text"] = entry.text
    if entry.words:
        supervision["alignment"] = {"word": [[*word, None] for word in entry.timed_words]}
    return {**whole, "supervisions": [supervision], "recording": recording, "type": "MonoCut"}


LAYOUT = Layout(_lists)
