"""Read what a tier's name says: what the tier holds, and who speaks."""

import re
from dataclasses import dataclass
from functools import lru_cache

from corpus.pipeline.text import fold
from corpus.pipeline.tiers.name_words import NAME_WORDS, Role

_ENTRIES = {entry: role for role, entries in NAME_WORDS.items() for entry in entries.split()}
_UNSPACED = [entry for entry in _ENTRIES if entry[0] >= "\u0900"]
_PHRASES = [entry for entry in _ENTRIES if "_" in entry]

_WORD = re.compile(r"[^\W_]+")
_INNER_BREAK = re.compile(
    r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=\D)(?=\d)|(?<=\d)(?=\D)"
)

# FLEx writes speaker_level-item-language, as in `A_phrase-gls-en`.
_FLEX = re.compile(
    r"(?:(?P<speaker>.+)_)?(?P<level>interlinear-text|paragraph|phrase|word|morph)"
    r"-(?P<item>[a-z]+)(?:-.+)?"
)
_FLEX_LEVELS = {"word": Role.WORD, "morph": Role.MORPHEME, "interlinear-text": Role.CODING}
_FLEX_ITEMS = {
    "txt": Role.TRANSCRIPTION,
    "gls": Role.TRANSLATION,
    "lit": Role.TRANSLATION,
    "note": Role.NOTE,
    "segnum": Role.REFERENCE,
}

_NO_ONE = {
    "unknown",
    "nobody",
    "none",
    "unspecified",
    "undefined",
    "default",
    "not specified",
    "n/a",
}


@dataclass(frozen=True, slots=True)
class TierName:
    roles: frozenset[Role]
    entries: frozenset[str]  # those of NAME_WORDS that were found
    stem: str  # the name without its speaker, which is the same in each file of a project
    speaker: str  # where a convention marks one: `tx@Ana`, `A_phrase-txt-en`
    rest: str  # the words that mean nothing known, which may name a speaker: `K` of `K-Spch`


def person(label: str) -> str:
    """The label, unless it is a way of saying that nobody is named."""
    names_someone = _WORD.search(label) and label.casefold().partition("_")[0] not in _NO_ONE
    return label.strip() if names_someone else ""


@lru_cache(maxsize=1 << 14)
def read_name(name: str, participant: str, dependent: bool, ignored: tuple[str, ...]) -> TierName:
    stem, _, speaker = name.partition("@")
    if len(speaker) > 3 and _entry(speaker, dependent) and not _entry(stem, dependent):
        stem, speaker = speaker, stem  # `Mary@transcription`
    if flex := _FLEX.fullmatch(stem):
        return _flex_name(flex, speaker)

    own_words = set(_WORD.findall(participant))
    skipped = {fold(word) for word in ignored}
    entries = {entry for entry in _UNSPACED if entry in stem}
    words = _WORD.findall(stem)
    for phrase in _PHRASES:
        if re.search(phrase.replace("_", r"[\W_]*"), fold(stem)):
            entries.add(phrase)
            words = [word for word in words if fold(word) not in phrase.split("_")]

    rest = []
    for word in words:
        parts = _INNER_BREAK.split(word)
        if word in own_words and len(word) < 5:
            parts = []

        found = {_entry(part, dependent) for part in parts} - skipped - {""}
        entries |= found
        if not found and not any(entry in word for entry in _UNSPACED):
            rest.append(word)

    entries -= skipped
    return TierName(
        roles=frozenset(_ENTRIES[entry] for entry in entries),
        entries=frozenset(entries),
        stem=fold(stem),
        speaker=person(speaker),
        rest=stem if not entries else " ".join(rest),
    )


def _flex_name(flex: re.Match[str], speaker: str) -> TierName:
    level, item = flex["level"], flex["item"]
    if level in _FLEX_LEVELS:
        roles = {_FLEX_LEVELS[level]} if item in ("txt", "item") else {Role.GLOSS}
    else:
        roles = {_FLEX_ITEMS.get(item, Role.NEUTRAL)}

    stem = flex.string[flex.start("level") :]
    return TierName(frozenset(roles), frozenset(), stem, person(flex["speaker"] or speaker), "")


def _entry(word: str, dependent: bool) -> str:
    folded = fold(word)
    if folded in _ENTRIES:
        # On a tier of its own, `MB` is a speaker's initials sooner than Toolbox's morpheme break.
        initials = len(word) < 4 and word.isupper() and not dependent
        if initials and _ENTRIES[folded] not in (Role.TRANSCRIPTION, Role.PHONETIC):
            return ""
        return folded

    stems = (folded[:length] + "*" for length in range(len(folded), 2, -1))
    return next((stem for stem in stems if stem in _ENTRIES), "")
