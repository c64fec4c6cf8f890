"""Measure what a tier's text is like, from a sample of it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from operator import truediv
from statistics import correlation, median

from corpus.pipeline.annotations.model import Annotation
from corpus.pipeline.tiers.contact_languages import contact_language
from corpus.pipeline.tiers.scripts import LETTERS_PER_WORD, describe_script

_PUNCTUATION = re.compile(r"""[.,;:!?¿¡"“”„«»‘()\[\]{}<>…/|*#—。、，！？।]+""")

# 3SG, go-PST, child.PL. Capitals alone are no gloss: they mark stress in conversation analysis.
_GLOSS = re.compile(
    r"""
    \b(?=\w)(?:
        [123](?:sg|pl|du|[sp]\b|[A-Z]) | (?:sg|pl|du)\.?[123]\b
      | (?<=[-=.:–~])(?:[A-Z]{2,}|sg|pl|pst|prs|fut|neg|loc|poss|erg|acc|dat|gen|i?pfv|caus|nmlz)\b
      | [A-Z]{2,}\d?[-=.:–~]\w
      | \d\|\d | (?:pro|det|adj|adv|prep|conj|aux|cop|co)[\w:]*\| | (?<=\w/)[A-Z]{2,}\b  # taggers
      | (?:SG|PL|PST|PRS|FUT|NEG|LOC|DEM|POSS|ERG|ABS|NOM|ACC|DAT|GEN|I?PFV|DEF|COP|REL|CAUS)\b
    )
    """,
    re.VERBOSE,
)
_BOUNDARY = re.compile(r"[-=–](?:(?=[^\s\-=–])|(?<=\w.)(?= \w))|\t")
_MARKED_CHARACTERS = 600  # these two are slow, and a glossed text has marks all through

# `12`, `story.012`, `17/Nov/2022`. Tone numbers, as in `ma55 ni21`, are not matched.
_DIGIT = re.compile(r"\d")
_NUMBERED = re.compile(r"[\W\d_]*\d[\W\d_]*|\S*(?:\d{3}|[._/-]\d)\S*")
_CAPTION = re.compile(r"(?:\S+ ){1,3}#?\d+\W?")  # `Unit 3`

_REMARK_WORDS = """
    speaker speakers consultant informant recording check unclear unsure gesture gestures points
    pointing nods gaze camera background noise laughs laughter pronounced palm finger fingers
    handshape iconic deictic pronunciation vowel tone suffix prefix verb noun loan loanword
    borrowing cf lit literally transcription translation locuteur locutrice vérifier voyelle
    emprunt enregistrement geste hablante préstamo grabación revisar verbo sufijo falante
    empréstimo gravação sprecher sprecherin lehnwort aufnahme информант заимствование глагол
    суффикс запись penutur rekaman
"""
_REMARKS = frozenset(_REMARK_WORDS.split())

# Sounds that a transcriber writes down and a translator leaves out.
_MURMUR_WORDS = """
    uh uhm umm erm eh ehm euh äh ähm ee eee hm hmm mm mmm mh mhm mmhm mm-hm mm-hmm hm_hm uh-huh uhum
    aha ajá yeah э ээ э-э эм мм угу ага うん はい ええ えーと 嗯 呃
"""
_MURMURS = frozenset(_MURMUR_WORDS.split())


@dataclass(frozen=True, slots=True)
class Wording:
    sampled: int = 0  # annotations
    sampled_words: int = 0
    words_per_annotation: float = 0  # after untimed pieces are joined
    letters_per_word: float = 0
    letters_per_second: float = 0  # the median annotation's
    distinct: int = 0  # different texts among those sampled
    distinct_words: float = 0  # share of words
    numbered: float = 0  # share of annotations that are numbers, ids or dates
    captions: float = 0  # share that are a few words and a number
    length_fit: float = 1  # correlation of text length with duration
    capitals: float = 0  # share of annotations with no small letter
    gloss_marks: float = 0  # per word
    morpheme_breaks: float = 0  # per word
    remarks: float = 0  # share of words that belong to talk about a recording
    murmurs: float = 0  # share of words that are hesitations or a listener's sounds
    script: str = ""
    ipa: float = 0  # share of letters
    language: str = ""  # the likeliest contact language
    language_share: float = 0  # share of words that point to it
    word_counts: tuple[int, ...] = ()  # of the first annotations, to tell two spellings of a text


def measure_wording(sample: Sequence[Annotation]) -> Wording:
    if not sample:
        return Wording()

    texts = [annotation.text.replace("\n", " ") for annotation in sample]
    text = "\n".join(texts)
    script, ipa = describe_script(text)

    bare = _PUNCTUATION.sub("", text.lower().replace("’", "'"))
    words = Counter(bare.split())
    language, language_share = contact_language(words, script)

    letters = sum(map(str.isalpha, bare))
    total = max(words.total(), 1)
    if script in LETTERS_PER_WORD:
        total = max(total, round(letters / LETTERS_PER_WORD[script]))

    # A Chinese character takes as long to say as two or three letters.
    weight = 4 / LETTERS_PER_WORD.get(script, 4) * letters / len(text)
    sizes = list(map(len, texts))
    lengths = [end - start for (start, end), _ in sample]
    rate = median(map(truediv, sizes, lengths)) * 1000 * weight

    with_digits = [each for each in texts if len(each) < 100 and _DIGIT.search(each)]
    marked = text[:_MARKED_CHARACTERS]
    marked_words = max(total * len(marked) / len(text), 1)
    return Wording(
        sampled_words=total,
        words_per_annotation=round(total / len(texts), 2),
        letters_per_word=round(letters / total, 2),
        letters_per_second=round(rate, 2),
        distinct=len(set(texts)),
        sampled=len(texts),
        distinct_words=round(len(words) / max(words.total(), 1), 2),
        numbered=round(_matching(_NUMBERED, with_digits) / len(texts), 2),
        captions=round(_matching(_CAPTION, with_digits) / len(texts), 2),
        length_fit=round(_length_fit(sizes, lengths), 2),
        capitals=round(sum(map(str.isupper, texts)) / len(texts), 2),
        gloss_marks=round(len(_GLOSS.findall(marked)) / marked_words, 2),
        morpheme_breaks=round(len(_BOUNDARY.findall(marked)) / marked_words, 2),
        remarks=round(_listed(_REMARKS, words) / total, 2),
        murmurs=round(_listed(_MURMURS, words) / total, 2),
        script=script,
        ipa=round(ipa, 3),
        language=language,
        language_share=round(language_share, 2),
        word_counts=tuple(len(each.split()) for each in bare.split("\n", 16)[:16]),
    )


def _length_fit(sizes: list[int], lengths: list[int]) -> float:
    """It takes longer to say more. A note or a label is as long whatever its span."""
    if len(sizes) < 12 or max(lengths) < 3 * min(lengths):
        return 1
    return correlation(sizes, lengths) if len(set(sizes)) > 1 else 0


def _matching(pattern: re.Pattern[str], texts: list[str]) -> int:
    return sum(map(bool, map(pattern.fullmatch, texts)))


def _listed(listing: frozenset[str], words: Counter[str]) -> int:
    return sum(map(words.__getitem__, listing.intersection(words)))
