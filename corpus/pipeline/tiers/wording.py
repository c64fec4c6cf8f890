"""Measure what a tier's text is like, from a sample of it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from corpus.pipeline.annotations.model import Annotation
from corpus.pipeline.tiers.contact_languages import contact_language
from corpus.pipeline.tiers.scripts import LETTERS_PER_WORD, describe_script

_PUNCTUATION = str.maketrans("’", "'", '.,;:!?¿¡"“”„«»‘()[]{}<>…/|*#。、，！？।')
_LETTER = re.compile(r"[^\W\d_]")

# 3SG, go-PST, child.PL. Capitals alone are no gloss: they mark stress in conversation analysis.
_GLOSS = re.compile(
    r"""
    \b[123](?:sg|pl|du|[sp]\b|SG|PL|DU|[A-Z]) | \b(?:sg|pl|du)\.?[123]\b
    | [-=.:–~]\d?[A-Z]{2,}\b | \b[A-Z]{2,}\d?[-=.:–~]\w
    | \b(?:SG|PL|PST|PRS|FUT|NEG|LOC|DEM|POSS|ERG|ABS|NOM|ACC|DAT|GEN|I?PFV|DEF|COP|REL|CAUS)\b
    | [-=.](?:sg|pl|pst|prs|fut|neg|loc|poss|erg|acc|dat|gen|i?pfv|caus|nmlz)\b
    """,
    re.VERBOSE,
)
_BOUNDARY = re.compile(r"[^\s\-=–][-=–][^\s\-=–]|(?<!\S)[-=][^\s\-=]|\w-(?=\s+\w)|\t")

# `12`, `story.012`, `17/Nov/2022`, `Unit 3`. Tone numbers, as in `ma55 ni21`, are not matched.
_NUMBERED = re.compile(r"[\W\d_]*\d[\W\d_]*|\S*(?:\d{3}|[._/-]\d)\S*|(?:\S+ ){1,3}#?\d+\W?")

_REMARK_WORDS = """
    speaker speakers consultant informant recording check unclear unsure gesture gestures points
    pointing nods gaze camera background noise laughs laughter pronounced pronunciation vowel tone
    suffix prefix verb noun loan loanword borrowing cf lit literally transcription translation
    locuteur locutrice vérifier voyelle emprunt enregistrement geste hablante préstamo grabación
    revisar verbo sufijo falante empréstimo gravação sprecher sprecherin lehnwort aufnahme
    информант заимствование глагол суффикс запись penutur rekaman
"""
_REMARKS = frozenset(_REMARK_WORDS.split())


@dataclass(frozen=True, slots=True)
class Wording:
    sampled_words: int = 0
    words_per_annotation: float = 0  # after untimed pieces are joined
    letters_per_word: float = 0
    letters_per_second: float = 0  # the median annotation's
    distinct: float = 0  # share of annotations that repeat no other
    distinct_words: float = 0
    numbered: float = 0  # share of annotations that are numbers, ids or dates
    gloss_marks: float = 0  # per word
    morpheme_breaks: float = 0  # per word
    remarks: float = 0  # share of words that belong to talk about a recording
    script: str = ""
    ipa: float = 0  # share of letters
    language: str = ""  # the likeliest contact language
    language_share: float = 0  # share of words that point to it
    word_counts: tuple[int, ...] = ()  # of the first annotations, to tell two spellings of a text


def measure_wording(sample: Sequence[Annotation]) -> tuple[Wording, Counter[str]]:
    """The measures, and the words that they were taken from."""
    if not sample:
        return Wording(), Counter()

    texts = [annotation.text for annotation in sample]
    text = "\n".join(texts)
    script, ipa = describe_script(text)
    words = Counter(text.lower().translate(_PUNCTUATION).split())
    language, language_share = contact_language(words, script)

    letters = len(_LETTER.findall(text))
    total = max(words.total(), 1)
    if script in LETTERS_PER_WORD:
        total = max(total, round(letters / LETTERS_PER_WORD[script]))

    # A Chinese character takes as long to say as two or three letters.
    weight = 4 / LETTERS_PER_WORD.get(script, 4) * letters / len(text)
    rates = sorted(1000 * len(text) / span.length for span, text in sample)

    wording = Wording(
        sampled_words=total,
        words_per_annotation=round(total / len(texts), 2),
        letters_per_word=round(letters / total, 2),
        letters_per_second=round(weight * rates[len(rates) // 2], 2),
        distinct=round(len(set(texts)) / len(texts), 2),
        distinct_words=round(len(words) / max(words.total(), 1), 2),
        numbered=round(sum(map(_is_numbered, texts)) / len(texts), 2),
        gloss_marks=round(len(_GLOSS.findall(text)) / total, 2),
        morpheme_breaks=round(len(_BOUNDARY.findall(text)) / total, 2),
        remarks=round(sum(words[word] for word in _REMARKS.intersection(words)) / total, 2),
        script=script,
        ipa=round(ipa, 3),
        language=language,
        language_share=round(language_share, 2),
        word_counts=tuple(len(text.split()) for text in texts[:16]),
    )
    return wording, words


def _is_numbered(text: str) -> bool:
    return len(text) < 100 and _NUMBERED.fullmatch(text) is not None
