"""NeMo: a JSON line for each clip."""

from collections.abc import Iterable, Iterator

from corpus.pipeline.release.layout import Layout, Line, Sound, json_line

LOADING = """\
Each folder in `data/` has the NeMo manifest of one subset, language and split. NeMo follows its
paths from the manifest's own folder, so the release works wherever it lies. `text` is
`text_normalised`. Separate several manifests with commas.

```yaml
model:
  train_ds:
    manifest_filepath: path/to/this/folder/$folder/manifest.jsonl
```
"""

# NeMo gives meanings of its own to many names, such as `speaker`, which it takes for a number.
_CARRIED = ("id", "collection", "session", "licence", "access", "permanent_id", "steward")


def _lists(sounds: Iterable[Sound]) -> Iterator[Line]:
    for sound in sounds:
        clip = sound.first.clip
        line = {
            "audio_filepath": f"../../../{sound.path}",
            "duration": sound.seconds,
            "text": sound.first.text,
            "lang": sound.group.language,
            "speaker_name": clip["speaker"],
            **{name: clip.get(name) for name in _CARRIED},
        }
        yield f"{sound.group.folder}/manifest.jsonl", json_line(line)


LAYOUT = Layout(_lists)
