"""A listener's way through a test: being handed a clip, hearing it and rating it."""

from datetime import timedelta
from random import SystemRandom
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from corpus.pipeline.errors import Refusal
from corpus.pipeline.opinions.design import Item, left_for, next_item
from experiments.listening.models import Listener, Rating, Stimulus
from experiments.listening.selectors import TO_OUTSIDERS, playable
from experiments.synthesis.selectors import sound_of
from review import throttle

# After this, the clip may go to someone else, and its listener is asked about headphones again.
KEPT_FOR = timedelta(minutes=15)
FETCHES = throttle.Limit("rated clips", 3000, timedelta(hours=1))  # a phone fetches in pieces


class NotHeard(Refusal):
    pass


class Place(NamedTuple):
    rated: int
    left: int  # with the one that they have been handed
    handed: Rating | None


def place_of(listener: Listener) -> Place:
    rated = _rated_by(listener)
    left = left_for(_items(listener), _loads(listener), rated, listener.test.ratings_per_clip)
    handed = _kept_for(listener).first()
    is_open = handed and handed.stimulus.item in left
    return Place(len(rated), len(left), handed if is_open else None)


def is_paused(listener: Listener) -> bool:
    """Whether they would have clips to rate, were none withheld."""
    stimuli = _offered(listener).exclude(utterance=None)
    items, wanted = [one.item for one in stimuli], listener.test.ratings_per_clip
    return bool(left_for(items, _loads(listener), _rated_by(listener), wanted))


def hand_out(listener: Listener) -> None:
    """Keep a place for their next clip, unless they have one."""
    items, wanted = _items(listener), listener.test.ratings_per_clip

    with transaction.atomic():
        handed = _kept_for(listener).first()
        if handed and handed.stimulus.item in items:
            return

        listener.ratings.filter(score=None).delete()
        present = set(listener.test.stimuli.values_list("pk", flat=True))  # a removal may have come
        items = [one for one in items if one.id in present]
        if item := next_item(items, _loads(listener), _rated_by(listener), wanted, SystemRandom()):
            listener.ratings.create(stimulus_id=item.id, kept_until=timezone.now() + KEPT_FOR)


def audio(listener: Listener, number: int) -> bytes:
    """Only the clip that they have been handed. It is made afresh, so that no copy is kept."""
    from corpus.pipeline.opinions.blinding import blinded

    handed = _kept_for(listener).filter(pk=number).first()
    if listener.test.is_closed or not (handed and handed.stimulus.utterance):
        raise Refusal("That is not the clip to be rated.")

    throttle.spend(FETCHES.of(listener.pk))
    file = sound_of(handed.stimulus.utterance, TO_OUTSIDERS)
    played = blinded(file.read_bytes(), handed.stimulus.longest_ms)

    end = timezone.now() + timedelta(milliseconds=played.ms)
    listener.ratings.filter(pk=number, heard_at=None).update(heard_at=end)
    return played.wav


def rate(listener: Listener, number: int, score: int) -> None:
    """And hand out the next. A form that is sent twice changes nothing.

    A rating that comes after its place has gone to someone else is left out.
    """
    with transaction.atomic():
        handed, now = listener.ratings.filter(pk=number, score=None).first(), timezone.now()
        if not handed:
            return
        if not handed.heard_at or now < handed.heard_at:
            raise NotHeard

        if _loads(listener).get(handed.stimulus_id, 0) < listener.test.ratings_per_clip:
            listener.ratings.filter(pk=number).update(score=score, rated_at=now)

    if now < handed.kept_until:
        hand_out(listener)


def _items(listener: Listener) -> list[Item]:
    return [one.item for one in playable(listener.test, _offered(listener))]


def _offered(listener: Listener) -> QuerySet[Stimulus]:
    stimuli = listener.test.stimuli.all()
    return stimuli.filter(language=listener.language) if listener.language else stimuli


def _kept_for(listener: Listener) -> QuerySet[Rating]:
    kept = listener.ratings.filter(score=None, kept_until__gt=timezone.now())
    return kept.select_related("stimulus")


def _rated_by(listener: Listener) -> list[Item]:
    rated = listener.ratings.exclude(score=None).select_related("stimulus").order_by("pk")
    return [one.stimulus.item for one in rated]


def _loads(listener: Listener) -> dict[int, int]:
    """How many of each clip's places the others have."""
    others = Rating.objects.filter(stimulus__test=listener.test_id).exclude(listener=listener)
    taken = others.filter(Q(score__isnull=False) | Q(kept_until__gt=timezone.now()))
    return dict(taken.values_list("stimulus").annotate(Count("pk")))
