"""Kaldi's data directory, which ESPnet uses too."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from corpus.pipeline.release.layout import Line

# `validate_data_dir.sh` refuses a directory that has one. It finds words in the C locale.
RESERVED = re.compile(r"(?<!\w)(?:</?s>|#0)(?!\w)", re.ASCII)


class Utterance(NamedTuple):
    folder: str
    id: str  # ASCII, so that Python sorts it as the C locale does. It starts with the speaker.
    speaker: str
    values: dict[str, str]  # by the name of the file that holds each
    words: Sequence[tuple[str, float, float]] = ()  # with a start and a length, in seconds


def data_directories(utterances: Iterable[Utterance]) -> Iterator[Line]:
    """They come folder by folder. Those of one folder are in memory at a time, to be sorted."""
    for folder, own in groupby(utterances, attrgetter("folder")):
        in_order = sorted(own, key=attrgetter("id"))
        for utterance in in_order:
            yield f"{folder}/utt2spk", f"{utterance.id} {utterance.speaker}"
            for name, value in utterance.values.items():
                yield f"{folder}/{name}", f"{utterance.id} {value}"
            for word, start, length in utterance.words:
                yield f"{folder}/ctm", f"{utterance.id} 1 {start:.3f} {length:.3f} {word}"

        for speaker, spoken in groupby(in_order, attrgetter("speaker")):
            yield f"{folder}/spk2utt", " ".join([speaker, *(one.id for one in spoken)])
