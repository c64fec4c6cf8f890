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
    r"(?:(?P<speaker>.+)_)?(?P<level>interlinear-text|[A-Za-z]+)"
    r"-(?P<item>txt|gls|lit|note|segnum|cf|hn|msa|pos|punct|type|title|item)(?:-.+)?"
)
_FLEX_LEVELS = {"word": Role.WORD, "morph": Role.MORPHEME, "interlinear-text": Role.CODING}
_FLEX_ITEMS = {
    "txt": Role.TRANSCRIPTION,
    "gls": Role.TRANSLATION,
    "lit": Role.TRANSLATION,
    "note": Role.NOTE,
    "segnum": Role.LABEL,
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


def role_of(entry: str) -> Role:
    return _ENTRIES[entry]


def person(label: str) -> str:
    """The label, unless it is a way of saying that nobody is named."""
    names_someone = _WORD.search(label) and label.casefold().partition("_")[0] not in _NO_ONE
    return " ".join(label.split()) if names_someone else ""


@lru_cache(maxsize=1 << 14)
def read_name(name: str, participant: str, dependent: bool, ignored: tuple[str, ...]) -> TierName:
    stem, _, speaker = name.partition("@")
    if len(speaker) > 3 and _entry(speaker) and not _entry(stem):
        stem, speaker = speaker, stem  # `Mary@transcription`
    if flex := _FLEX.fullmatch(stem):
        return _flex_name(flex, speaker)

    entries, rest, initials = _look_up(stem, participant, dependent)
    skipped = {fold(word) for word in ignored} | {_entry(word) for word in ignored}
    entries -= skipped

    roles = {_ENTRIES[entry] for entry in entries}
    if Role.MANNER in roles and Role.TRANSCRIPTION not in roles:
        roles.add(Role.TRANSLATION)
    if stem.startswith("%") and roles <= {Role.NEUTRAL}:
        roles.add(Role.CODING)  # CHAT's dependent tiers
    if any(_ENTRIES[entry] in (Role.TRANSLATION, Role.LANGUAGE) for entry in initials - skipped):
        roles.add(Role.AMBIGUOUS)

    return TierName(
        roles=frozenset(roles),
        entries=frozenset(entries),
        stem=fold(stem),
        speaker=person(speaker),
        rest=" ".join(rest) if entries else stem,
    )


def _look_up(stem: str, participant: str, dependent: bool) -> tuple[set[str], list[str], set[str]]:
    """The entries found, the other words, and the entries that may be someone's initials."""
    entries = {entry for entry in _UNSPACED if entry in stem}
    words = _WORD.findall(stem)
    for phrase in _PHRASES:
        if re.search(phrase.replace("_", r"[\W_]*"), fold(stem)):
            entries.add(phrase)
            words = [word for word in words if fold(word) not in phrase.split("_")]

    rest = []
    initials = set()
    for word in words:
        found = set()
        # After an abbreviation, as in `POStags`, the capitals do not show where a word ends.
        is_whole = word[:2].isupper() and word.isalpha() and not word.isupper() and _entry(word)
        for part in [word] if is_whole else _INNER_BREAK.split(word):
            entry = _entry(part)
            if entry and _may_name_someone(part, entry, participant, dependent):
                initials.add(entry)
            elif entry:
                found.add(entry)

        entries |= found
        if not found and not any(entry in word for entry in _UNSPACED):
            rest.append(word)
    return entries, rest, initials


def _may_name_someone(word: str, entry: str, participant: str, dependent: bool) -> bool:
    """On a tier of its own, `MB` is a speaker's initials sooner than Toolbox's morpheme break."""
    if _ENTRIES[entry] in (Role.TRANSCRIPTION, Role.PHONETIC, Role.LABEL):
        return False
    if len(word) <= 7 and word[0].isupper() and word in _WORD.findall(participant):
        return True
    is_short = len(word) < 4 if word.isupper() else len(word) < 3 and word.istitle()
    return is_short and not dependent


def _flex_name(flex: re.Match[str], speaker: str) -> TierName:
    level, item = flex["level"].lower(), flex["item"]
    if level in _FLEX_LEVELS:
        roles = {_FLEX_LEVELS[level]} if item in ("txt", "item") else {Role.GLOSS}
    elif item == "item":
        roles = {Role.NEUTRAL}
    else:
        roles = {_FLEX_ITEMS.get(item, Role.CODING)}
        if item == "txt" and _entry(level):
            roles.add(_ENTRIES[_entry(level)])  # as in `Translation-txt-en`

    stem = flex.string[flex.start("level") :]
    return TierName(frozenset(roles), frozenset(), stem, person(flex["speaker"] or speaker), "")


def _entry(word: str) -> str:
    folded = fold(word)
    if folded in _ENTRIES:
        return folded

    stems = (folded[:length] + "*" for length in range(len(folded), 2, -1))
    return next((stem for stem in stems if stem in _ENTRIES), "")
