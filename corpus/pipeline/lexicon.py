"""A language's words and characters, and the characters that may be slips."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import regex

from corpus.pipeline.search.forms import IN_WORD

_PIECE = f"(?:{IN_WORD}|['’])+"
_WORD = regex.compile(f"{_PIECE}(?:[-=]{_PIECE})*")

_RARE_USES = 3
_RARE_SHARE = 1 / 10_000
_LEAST_TO_JUDGE = 1000  # in less text than this, every other letter is rare

# Characters that are typed for each other. Each group starts with the usual one.
_LOOK_ALIKES = """
    '’‘ʼʻꞌ`´′ʾʿ  aаɑα  cс  eе  iі  jј  oоο  pрρ  sѕ  xхχ  yу  gɡ  ɛεєԑ  əǝә  ɔͻↄ  ɣγ  ɩι  ʋυ
    ɸφф  βꞵß  θѳ  ŋη  ʒӡ  ʔɁɂˀ  :ː꞉∶  !ǃ  |ǀ  ‖ǁ  ≠ǂ  ɬłƚ  ðđɖ  ωꞷѡ  -‐‑–−  "“”„
    AАΑ  BВΒ  CС  EЕΕ  HНΗ  IІΙӀ  KКΚ  MМΜ  NΝ  OОΟ  PРΡ  TТΤ  XХΧ  ƐԐ  ƏƎӘ
    \u030c\u0306  \u0327\u0326\u0328  \u0331\u0332\u0320
"""
_STANDS_FOR = {ord(one): group[0] for group in _LOOK_ALIKES.split() for one in group}


@dataclass(frozen=True)
class Grapheme:
    text: str
    count: int
    is_rare: bool
    looks_like: tuple[str, ...]  # others in the same text

    @property
    def names(self) -> str:
        apart = unicodedata.normalize("NFD", self.text)
        return " + ".join(f"U+{ord(one):04X} {unicodedata.name(one, '')}".strip() for one in apart)


def count_text(lines: Iterable[str]) -> tuple[Counter[str], Counter[str]]:
    """Words, in lower case, and graphemes, as written."""
    tokens: Counter[str] = Counter()
    for line in lines:
        tokens.update(line.split())

    words: Counter[str] = Counter()
    graphemes: Counter[str] = Counter()
    by_count = defaultdict(list)
    for token, count in tokens.items():
        by_count[count].append(token)

    for count, alike in by_count.items():
        text = "\n".join(alike)
        words.update(_times(_WORD.findall(text.lower()), count))
        graphemes.update(_times(regex.findall(r"\X", text), count))

    del graphemes["\n"]
    return Counter({word: n for word, n in words.items() if any(map(str.isalpha, word))}), graphemes


def inventory(counts: Mapping[str, int]) -> list[Grapheme]:
    """Commonest first. A capital is not rare if its small letter is not."""
    total = sum(counts.values())
    fewest = max(_RARE_USES, total * _RARE_SHARE) if total >= _LEAST_TO_JUDGE else 0

    uncased: Counter[str] = Counter()
    alike = defaultdict(list)
    ranked = sorted(counts, key=lambda text: (-counts[text], text))
    for text in ranked:
        uncased[text.lower()] += counts[text]
        alike[_shape(text)].append(text)

    return [
        Grapheme(
            text=text,
            count=counts[text],
            is_rare=uncased[text.lower()] <= fewest,
            looks_like=tuple(other for other in alike[_shape(text)] if other != text),
        )
        for text in ranked
    ]


def _times(items: list[str], factor: int) -> dict[str, int]:
    return {item: count * factor for item, count in Counter(items).items()}


def _shape(grapheme: str) -> str:
    return unicodedata.normalize("NFD", grapheme).translate(_STANDS_FOR)
