"""What a language has to learn from and to draft, and what is missing."""

from collections import Counter
from dataclasses import dataclass, field

from django.db.models import Sum

from corpus.models import Language, Tally
from corpus.pipeline.reasons import Reason
from corpus.pipeline.splits import HELD_OUT
from corpus.pipeline.subsets import LABELLED, UNLABELLED
from corpus.pipeline.wording import clock
from experiments import extra
from review.queues import Collections

LEAST_TEXT_MS = 5 * 60_000

_OPEN = (Reason.READY, Reason.OTHER_SUBSET, Reason.UNCHECKED)  # outcomes that a build can use
_UNDIARIZED = (Reason.UNANNOTATED, Reason.NO_TRANSCRIPTION)


@dataclass
class Stock:
    """In milliseconds."""

    text: Counter[int] = field(default_factory=Counter)  # to train on, by archive
    speech: int = 0  # untranscribed, whether or not it is diarized yet
    clips: int = 0  # the part of that which is
    barred_text: Counter[Reason] = field(default_factory=Counter)
    barred_speech: Counter[Reason] = field(default_factory=Counter)

    @property
    def text_ms(self) -> int:
        """A run reads one release, so this is of the archive that has the most."""
        return max(self.text.values(), default=0)


def stock_of(language: Language, collections: Collections) -> Stock:
    tallies = Tally.objects.filter(release=None, language=language.code, collection__in=collections)
    wanted = tallies.filter(reason__in=[Reason.READY, *_UNDIARIZED]).exclude(split__in=HELD_OUT)
    sums = wanted.values_list("collection__archive", "subset", "outcome").annotate(Sum("ms"))

    stock = Stock()
    for archive_id, subset, outcome, ms in sums.order_by():
        is_open = outcome in (*_OPEN, *_UNDIARIZED)
        if subset == LABELLED and is_open:
            stock.text[archive_id] += ms
        elif subset == LABELLED:
            stock.barred_text[Reason(outcome)] += ms
        elif is_open or (subset == UNLABELLED and outcome == Reason.BORDERLINE):
            stock.speech += ms
            stock.clips += ms if subset == UNLABELLED else 0
        else:
            stock.barred_speech[Reason(outcome)] += ms
    return stock


def obstacles_to(stock: Stock, least_text_ms: int = LEAST_TEXT_MS) -> list[str]:
    """A sentence or two for each thing that stands in the way of drafting."""
    found = []
    if not extra.is_installed():
        found.append(f"Drafting needs the `ml` extra, which is not installed. {extra.HOW_TO_ADD}")

    if stock.text_ms < least_text_ms:
        found.append(
            f"There is too little text: a model needs {clock(least_text_ms)} of transcribed speech "
            f"that may be trained on, and there is {clock(stock.text_ms)}. "
            + (_kept_out(stock.barred_text) or "Transcribe more, or settle what waits for review.")
        )
    if not stock.speech:
        found.append(
            "There is no untranscribed speech to draft. "
            + (_kept_out(stock.barred_speech) or "Add recordings that have no transcription.")
        )
    return found


def _kept_out(barred: Counter[Reason]) -> str:
    return " ".join(
        f"{clock(ms)} is kept out: {reason.label}. {reason.advice}"
        for reason, ms in barred.most_common(2)
    )
