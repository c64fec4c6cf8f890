"""Setting up a listening test, and inviting its listeners."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from random import SystemRandom

from django.core.exceptions import PermissionDenied
from django.db import transaction

from corpus.models import User
from corpus.models.events import Topic, record
from corpus.pipeline.errors import Refusal
from corpus.pipeline.opinions.design import RATINGS, SENTENCES, draw_sentences
from corpus.pipeline.wording import counted
from experiments.listening.models import Listener, ListeningTest, Stimulus
from experiments.listening.selectors import TO_OUTSIDERS, systems_offered_to
from experiments.runs.gate import removals_so_far
from experiments.synthesis.models import System
from experiments.synthesis.selectors import spoken_by, why_withheld

MAX_NAME = 200
MAX_SYSTEMS = 30
MAX_CLIPS = 5000
MAX_RATINGS = 100  # of a clip
MAX_LINKS = 2000


def start_test(
    by: User,
    name: str,
    system_ids: Collection[int],
    languages: Collection[str] = (),
    sentences: int = SENTENCES,
    ratings: int = RATINGS,
) -> ListeningTest:
    """It comes with as many links as it takes, if every listener rates every clip."""
    if not 1 <= len(name.strip()) <= MAX_NAME:
        raise Refusal(f"Give the test a name of up to {MAX_NAME} characters.")
    if sentences < 2 or not 2 <= ratings <= MAX_RATINGS:
        raise Refusal(f"A test takes 2 sentences or more, and 2 to {MAX_RATINGS} ratings a clip.")

    removals = removals_so_far()
    systems = _systems(by, set(system_ids))
    drawn = _draw(systems, {code.strip().lower() for code in languages}, sentences)

    with transaction.atomic():
        if removals_so_far() != removals:
            raise Refusal("Some material was removed just now. Try again.")

        test = ListeningTest.objects.create(
            name=name.strip(), languages=list(drawn), ratings_per_clip=ratings
        )
        test.systems.set(systems)
        Stimulus.objects.bulk_create(_stimuli(test, systems, drawn))
        invite(test, by, ratings)
    return test


@transaction.atomic
def invite(test: ListeningTest, by: User, count: int, language: str = "") -> list[Listener]:
    language, made = language.strip().lower(), test.listeners.count()
    if test.is_closed:
        raise Refusal("The test is closed. Reopen it first.")
    if language not in ("", *test.languages):
        raise Refusal(f"The test's languages are: {', '.join(test.languages)}.")
    if not 1 <= count <= MAX_LINKS - made:
        raise Refusal(f"Ask for at least one link. A test can have {MAX_LINKS:,} in all.")

    record(Topic.ROLES, "listeners invited", test=test.pk, links=count)
    return Listener.objects.bulk_create(
        Listener(test=test, number=made + one + 1, language=language, invited_by=by)
        for one in range(count)
    )


@transaction.atomic
def revoke(listener: Listener) -> None:
    """The ratings that they have given stay."""
    Listener.objects.filter(pk=listener.pk).update(is_revoked=True)
    listener.ratings.filter(score=None).delete()
    record(Topic.ROLES, "listener's link revoked", test=listener.test_id, number=listener.number)


def set_closed(test: ListeningTest, is_closed: bool) -> None:
    test.is_closed = is_closed
    test.save(update_fields=["is_closed"])
    record(Topic.ROLES, f"listening test {'closed' if is_closed else 'reopened'}", test=test.pk)


def _systems(user: User, ids: set[int]) -> list[System]:
    if not 1 <= len(ids) <= MAX_SYSTEMS:
        raise Refusal(f"Choose from 1 to {MAX_SYSTEMS} systems.")

    systems = list(systems_offered_to(user).filter(pk__in=ids))
    if missing := ids - {one.pk for one in systems}:
        raise PermissionDenied(f"{min(missing)} is no finished system that you are a steward of.")
    for system in systems:
        if why := why_withheld(system, TO_OUTSIDERS):
            raise Refusal(f"“{system.run.name}” cannot be played to listeners. {why}")
    return systems


def _draw(systems: Sequence[System], languages: set[str], count: int) -> dict[str, list[str]]:
    """By language, from the prompts that every system has spoken."""
    spoken = (set(spoken_by(one).values_list("language", "prompt_id")) for one in systems)
    shared = defaultdict(list)
    for language, prompt_id in set.intersection(*spoken):
        shared[language].append(prompt_id)

    chosen = sorted(languages or (code for code, own in shared.items() if len(own) >= count))
    for code in chosen or sorted(shared):
        if len(shared[code]) < count:
            found = counted(len(shared[code]), "sentence")
            raise Refusal(f"In {code[:50]}, the systems share {found}, and the test takes {count}.")
    if not chosen:
        raise Refusal("The systems have no sentence in common. Choose those of one release.")
    if len(chosen) * count * len(systems) > MAX_CLIPS:
        raise Refusal(f"A test can have {MAX_CLIPS:,} clips. Choose fewer languages or systems.")

    return {code: draw_sentences(shared[code], count, SystemRandom()) for code in chosen}


def _stimuli(
    test: ListeningTest, systems: Sequence[System], drawn: dict[str, list[str]]
) -> Iterator[Stimulus]:
    prompt_ids = [one for own in drawn.values() for one in own]
    said = {
        (system, one.prompt_id): one
        for system in systems
        for one in spoken_by(system).filter(prompt_id__in=prompt_ids)
    }

    for number, prompt_id in enumerate(prompt_ids, 1):
        utterances = [said[system, prompt_id] for system in systems]
        for system, utterance in zip(systems, utterances, strict=True):
            yield Stimulus(
                test=test,
                utterance=utterance,
                system_number=system.pk,
                system_name=system.run.name,
                language=utterance.language,
                sentence=number,
                prompt_id=prompt_id,
                voice_id=utterance.voice_id,
                longest_ms=max(one.ms for one in utterances),
            )
