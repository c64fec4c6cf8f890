"""ESPnet, as OWSM has it: a recording's clips in packs of up to 30 s, with time tokens."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from corpus.pipeline.release.data_directory import RESERVED, Utterance, data_directories
from corpus.pipeline.release.index import Entry
from corpus.pipeline.release.layout import Group, Layout, Line, Sound, lacks_text

LOADING = """\
Each folder in `data/` is an ESPnet data directory for one subset, language and split. Labelled
clips are packed as for OWSM, up to 30 s, with silence between them: `text` has the language, task
and time tokens, `text.ctc` the words alone, and `text.prev` the words of the pack before. The words
are `text_normalised`. Unlabelled clips are single, and have no text. Add each language's token,
such as `<$language>`, to your model's symbols.

The paths in `wav.scp` lead from this folder. Run ESPnet here, or link the audio into your recipe,
and work on a copy of the directory:

```sh
ln -s /path/to/this/folder/audio audio
cp -r /path/to/this/folder/$folder data/$split
```
"""

_MAX_PACK_MS = 30_000
_STEP_MS = 20
_NO_PREVIOUS = "<na>"
_TOKEN = re.compile(r"<[\w./-]+>")


def _unfit(entry: Entry) -> str:
    if entry.span.length > _MAX_PACK_MS:
        return "over-30-s"
    if RESERVED.search(entry.text) or _TOKEN.search(entry.text):
        return "reserved-symbol"
    return lacks_text(entry)


def _packs(entries: Sequence[Entry]) -> Iterator[Sequence[Entry]]:
    """Greedily. Time tokens must not run backwards, so a clip that overlaps starts a new pack."""
    pack: list[Entry] = []
    for entry in entries:
        start, end = entry.span
        if pack and (start < pack[-1].span.end or end - pack[0].span.start > _MAX_PACK_MS):
            yield pack
            pack = []
        pack.append(entry)
    if pack:
        yield pack


def _lists(sounds: Iterable[Sound]) -> Iterator[Line]:
    return data_directories(_utterances(sounds))


def _utterances(sounds: Iterable[Sound]) -> Iterator[Utterance]:
    """Each is its own speaker, as in OWSM, since a pack may hold several."""
    for (group, recording), own in groupby(sounds, lambda one: (one.group, one.first.recording)):
        if group.has_text:
            yield from _transcribed(group, recording, own)
        else:
            for one in own:
                yield Utterance(group.folder, one.first.id, one.first.id, {"wav.scp": one.path})


def _transcribed(group: Group, recording: str, packs: Iterable[Sound]) -> Iterator[Utterance]:
    previous = _NO_PREVIOUS
    seen: Counter[str] = Counter()

    for pack in packs:
        start = pack.first.span.start
        times = f"{start:09d}_{pack.entries[-1].span.end:09d}"
        seen[times] += 1  # two people can speak over just the same span
        name = recording if seen[times] == 1 else f"{recording}-{seen[times]}"
        pack_id = f"{name}_{times}_{group.language}_asr"

        words = " ".join(entry.text for entry in pack.entries)
        timed = "".join(
            f"{_time(entry.span.start - start)} {entry.text}{_time(entry.span.end - start)}"
            for entry in pack.entries
        )
        values = {
            "wav.scp": pack.path,
            "text": f"<{group.language}><asr>{timed}",
            "text.ctc": words,
            "text.prev": previous,
        }
        yield Utterance(group.folder, pack_id, pack_id, values)
        previous = words


def _time(ms: int) -> str:
    nearest = (ms + _STEP_MS // 2) // _STEP_MS * _STEP_MS
    return f"<{nearest / 1000:.2f}>"


LAYOUT = Layout(_lists, unfit=_unfit, pack=_packs)
