"""Decisions made outside the queues: metadata, terms and checks."""

from collections.abc import Iterable, Sequence

from django.db.models import QuerySet

from corpus.catalogue.rulings import Rulings
from corpus.gates import Role, visible_to
from corpus.models import Collection, Recording, User
from corpus.pipeline.errors import Refusal
from review import decisions, desk, permissions


def corrections_of(recordings: Sequence[Recording]) -> dict[int, dict[str, str]]:
    """By recording and column."""
    keys = [recording.key for recording in recordings]
    rulings = {pk: Rulings(pk, keys) for pk in {one.archive_id for one in recordings}}
    return {
        one.pk: rulings[one.archive_id].corrections(one.key, one.restriction) for one in recordings
    }


def correct_metadata(
    user: User, recordings: QuerySet[Recording], values: Iterable[tuple[str, str]]
) -> int:
    """Returns how many of the recordings were the user's to correct."""
    theirs = recordings.filter(session__collection__in=visible_to(user, Role.STEWARD))
    with desk.acting(permissions.steward(user), "Corrected metadata") as action:
        if not (count := decisions.correct(action, theirs, values)):
            raise Refusal("Choose the recordings to correct.")
    return count


def map_term(user: User, archive_id: int, is_access: bool, text: str, meaning: str) -> None:
    """An access term to a level, or a genre to a domain. An empty meaning takes it back."""
    archive = permissions.archive(user, archive_id)
    save = decisions.map_access if is_access else decisions.map_genre
    with desk.acting(user, "Mapped a term") as action:
        save(action, archive, text, meaning)


def set_check(user: User, collection: Collection, name: str, is_dismissed: bool) -> None:
    permissions.require(user, collection, Role.STEWARD)
    with desk.acting(user, "Changed a check") as action:
        decisions.dismiss_check(action, collection, name, is_dismissed)
