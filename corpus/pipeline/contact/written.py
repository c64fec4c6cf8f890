"""Find the lines of a collection that are written in a contact language.

Any language has words that look like another's, and borrows more. So the lines that are rich in
listed words are set aside, and the rest show which words the language itself uses.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from corpus.pipeline.checks.brackets import without_comments
from corpus.pipeline.contact.everyday_words import EVERYDAY_WORDS
from corpus.pipeline.contact.kinship import CONTACTS, Kin
from corpus.pipeline.tiers.contact_languages import BY_SCRIPT, FUNCTION_WORDS
from corpus.pipeline.tiers.scripts import describe_script

_WEIGHTS = (0, 0.3, 0.6, 1)  # by a word's letters: the shorter, the likelier a coincidence
_LEAST_WEIGHT = 1.5  # more than any one word has
_LEAST_SHARE = 0.35  # of a line's words

# A word is the language's own if the other lines have it this often: in all, and for each time
# that the lines set aside have it.
_OWN_USES, _OWN_RATIO = 2, 1 / 3

_LINES_AT_ONCE = 1000  # whose words are in memory

_PUNCTUATION = re.compile(r"""[.,;:!?¿¡"“”„«»‘()\[\]{}<>…/|*#—।،؟]""")
_ELIDED = re.compile(r"'(?:(?<=\b[ldnsjcmt]')|(?<=\bqu'))(?=[aeiouyhàâéèêîôœ])")  # l'eau
_QUOTE = re.compile(r"'(?<!\w')")

# Thai, kana, Chinese characters and Hangul
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]+")
_LEAST_UNSPACED = 4  # characters
_OWN_SCRIPT_SHARE = 0.6  # of the lines


class Foreign(NamedTuple):
    language: str
    places: list[tuple[int, int]]  # where the words that show it start and end in the text


def foreign_lines(texts: Sequence[str], kin: Kin) -> dict[int, Foreign]:
    """By their positions."""
    spoken = [without_comments(text) for text in texts]
    languages = {}
    for number, (language, words) in _by_words(spoken).items():
        languages[number] = Foreign(language, list(_places(words, texts[number])))
    for number, language in _by_script(spoken).items():
        runs = _UNSPACED.finditer(texts[number])
        languages[number] = Foreign(language, [run.span() for run in runs])

    sizes: Counter[str] = Counter()
    for number, (language, _) in languages.items():
        sizes[language] += len(spoken[number])

    own = kin.own(sizes, sum(map(len, spoken)))
    return {number: one for number, one in languages.items() if one.language not in own}


def _by_words(texts: list[str]) -> dict[int, tuple[str, set[str]]]:
    listed = frozenset(_languages_of())
    uses: Counter[str] = Counter()
    suspects: dict[str, dict[int, list[str]]] = defaultdict(dict)  # by the branch of their language
    for start in range(0, len(texts), _LINES_AT_ONCE):
        lines = list(map(_words_of, texts[start : start + _LINES_AT_ONCE]))
        uses.update(chain.from_iterable(lines))
        for number, words in enumerate(lines, start):
            if len(listed.intersection(words)) > 1 and (verdict := _language_of(words, set())):
                suspects[CONTACTS[verdict[0]].branch][number] = words

    judged: dict[int, tuple[str, set[str]] | None] = {}
    for alike in suspects.values():
        aside = Counter(chain.from_iterable(alike.values()))
        own = {
            word for word, n in aside.items() if uses[word] - n >= max(_OWN_USES, _OWN_RATIO * n)
        }
        judged |= {number: _language_of(words, own) for number, words in alike.items()}
    return {number: verdict for number, verdict in sorted(judged.items()) if verdict}


def _language_of(words: list[str], own: set[str]) -> tuple[str, set[str]] | None:
    """With the words that show it. One of the language's `own` shows nothing."""
    languages_of = _languages_of()
    listed = defaultdict(list)
    for word in words:
        for language in languages_of.get(word, ()):
            listed[language].append(word)

    best, most = None, 0.0
    for language, found in listed.items():
        if len(found) < max(2, _LEAST_SHARE * len(words)):
            continue

        telling = set(found) - own
        against = own.intersection(words).difference(found)
        weight = _weight(telling) - _weight(against)
        if weight >= _LEAST_WEIGHT and weight > most:
            best, most = (language, telling), weight
    return best


def _weight(words: set[str]) -> float:
    return round(sum(_WEIGHTS[min(len(word), len(_WEIGHTS) - 1)] for word in words), 1)


def _by_script(texts: list[str]) -> dict[int, str]:
    """Many a language is written in its neighbour's script. Then that shows nothing."""
    written = [number for number, text in enumerate(texts) if _UNSPACED.search(text)]
    if len(written) > _OWN_SCRIPT_SHARE * len(texts):
        return {}

    scripts = {
        number: describe_script(texts[number])[0]
        for number in written
        if sum(map(len, _UNSPACED.findall(texts[number]))) >= _LEAST_UNSPACED
    }
    return {number: BY_SCRIPT[script] for number, script in scripts.items() if script in BY_SCRIPT}


@cache
def _languages_of() -> dict[str, list[str]]:
    languages = defaultdict(list)
    for language, words in FUNCTION_WORDS.items():
        for word in {*words.split(), *EVERYDAY_WORDS.get(language, "").split()}:
            languages[word].append(language)
    return dict(languages)


def _small(text: str) -> str:
    """As long as the text, for which the one capital that would grow is replaced first."""
    return text.replace("İ", "i").replace("’", "'").lower()


def _words_of(text: str) -> list[str]:
    bare = _PUNCTUATION.sub(" ", _small(text))
    if "'" in bare:
        bare = _ELIDED.sub("' ", _QUOTE.sub(" ", bare))
    return bare.split()


def _places(wanted: set[str], text: str) -> Iterator[tuple[int, int]]:
    small, end = _small(text), 0
    for word in _words_of(text):
        start = small.index(word, end)
        end = start + len(word)
        if word in wanted:
            yield start, end
