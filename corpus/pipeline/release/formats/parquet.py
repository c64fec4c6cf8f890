"""A Hugging Face dataset folder. Its shards are the stored ones, so nothing is converted."""

LOADING = """\
```python
import io

import soundfile
from datasets import Audio, load_dataset

everything = load_dataset("path/to/this/folder")
one = load_dataset("path/to/this/folder", "$language")  # a language's code, or a subset

# `datasets` decodes audio with torch. Without torch:
clips = one["$split"].cast_column("audio", Audio(decode=False))
samples, rate = soundfile.read(io.BytesIO(clips[0]["audio"]["bytes"]))
```
"""
