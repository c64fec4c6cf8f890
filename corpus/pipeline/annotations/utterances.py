"""What an accepted tier yields."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from corpus.pipeline.annotations.model import Annotation, Document, Utterance
from corpus.pipeline.annotations.placeholders import is_placeholder

# The share of a translation's time that must lie in an utterance for it to translate that one.
# Well over half, so that a translation of two utterances is given to neither.
_INSIDE = 0.7


def utterances(document: Document, tier: str, translation: str = "") -> list[Utterance]:
    """The tier's utterances in order, in the file's own time. A tier that is absent has none."""
    tiers = {each.name: each.annotations for each in document.tiers}
    spoken = tiers.get(tier, ())
    translations = _translations(spoken, tiers.get(translation, ()))

    return [
        Utterance(span, text, is_placeholder=True)
        if is_placeholder(text)
        else Utterance(span, text, " ".join(parts))
        for (span, text), parts in zip(spoken, translations, strict=True)
    ]


def _translations(spoken: Sequence[Annotation], written: Sequence[Annotation]) -> list[list[str]]:
    """For each spoken annotation, the texts that translate it."""
    starts = [each.span.start for each in spoken]
    ends_so_far = list(accumulate((each.span.end for each in spoken), max))
    result: list[list[str]] = [[] for _ in spoken]

    for span, text in written:
        touched = range(bisect_right(ends_so_far, span.start), bisect_left(starts, span.end))
        if not touched or is_placeholder(text):
            continue

        best = max(touched, key=lambda i: (span.overlap(spoken[i].span), -spoken[i].span.length))
        shared = span.overlap(spoken[best].span)
        only_one = len(touched) == 1 and 2 * shared >= min(span.length, spoken[best].span.length)
        if only_one or shared >= _INSIDE * span.length:
            result[best].append(text)
    return result
