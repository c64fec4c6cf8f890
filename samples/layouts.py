"""The ways in which linguists and their tools lay the same lines out in tiers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from samples.speech import Line


@dataclass(frozen=True)
class Tier:
    name: str
    type: str
    participant: str
    lines: list[Line]
    values: list[str]  # one for each line
    parent: str = ""
    is_words: bool = False  # each value is subdivided at its spaces


Layout = Callable[[list[Line]], Iterator[Tier]]


def toolbox(lines: list[Line]) -> Iterator[Tier]:
    for speaker, letter, own in _by_speaker(lines):
        ref, text = f"ref@{letter}", f"tx@{letter}"
        yield Tier(ref, "ref", speaker, own, [f"{lines.index(line) + 1:03}" for line in own])
        yield Tier(text, "tx", speaker, own, _texts(own), ref)
        yield Tier(f"wd@{letter}", "wd", speaker, own, _texts(own), text, is_words=True)
        yield Tier(f"ft@{letter}", "ft", speaker, own, _translations(own), ref)


def flex(code: str) -> Layout:
    def tiers(lines: list[Line]) -> Iterator[Tier]:
        for speaker, letter, own in _by_speaker(lines):
            phrase, words = f"{letter}_phrase-txt-{code}", f"{letter}_word-txt-{code}"
            free = f"{letter}_phrase-gls-en"
            yield Tier(phrase, "phrase", speaker, own, _texts(own))
            yield Tier(words, "word", speaker, own, _texts(own), phrase, is_words=True)
            yield Tier(free, "phrase-item", speaker, own, _translations(own), phrase)

    return tiers


def saymore(lines: list[Line]) -> Iterator[Tier]:
    yield Tier("Transcription", "Transcription", "", lines, _texts(lines))
    yield Tier("Free Translation", "Translation", "", lines, _translations(lines), "Transcription")


def named(lines: list[Line]) -> Iterator[Tier]:
    for speaker, _, own in _by_speaker(lines):
        yield Tier(speaker, "default-lt", speaker, own, _texts(own))
        yield Tier(f"{speaker} English", "child", speaker, own, _translations(own), speaker)


def opaque(lines: list[Line]) -> Iterator[Tier]:
    yield Tier("Tier 1", "default-lt", "", lines, _texts(lines))
    yield Tier("Tier 2", "child", "", lines, _translations(lines), "Tier 1")


def unexplained(lines: list[Line]) -> Iterator[Tier]:
    """One tier, with nothing beside it to say what it holds."""
    yield Tier("default", "default-lt", "", lines, _texts(lines))


def misnamed(lines: list[Line]) -> Iterator[Tier]:
    """The transcription was typed into a template's tier for English."""
    yield Tier("English", "default-lt", "", lines, _texts(lines))


def praat(lines: list[Line]) -> Iterator[Tier]:
    yield Tier("transcription", "", "", lines, _texts(lines))
    yield Tier("translation", "", "", lines, _translations(lines))


def _by_speaker(lines: list[Line]) -> Iterator[tuple[str, str, list[Line]]]:
    for speaker in sorted({line.speaker for line in lines}):
        yield speaker, speaker[-1], [line for line in lines if line.speaker == speaker]


def _texts(lines: list[Line]) -> list[str]:
    return [line.text for line in lines]


def _translations(lines: list[Line]) -> list[str]:
    return [line.translation for line in lines]
