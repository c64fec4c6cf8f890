"""Asking for a language's drafts, and stopping that."""

from collections.abc import Mapping

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.shortcuts import get_object_or_404

from corpus import builds
from corpus.gates import Role, sees_everything, visible_to
from corpus.models import Build, Language, User
from corpus.pipeline.errors import Refusal
from experiments.drafts.models import Drafting
from experiments.drafts.obstacles import LEAST_TEXT_MS, obstacles_to, stock_of
from experiments.drafts.progress import latest_drafting
from experiments.runs import gate, starting
from experiments.runs.models import Run
from experiments.runs.selectors import runs_for
from review import permissions

_DRAFTING = ["plan-drafts", "finish-errand"]


def order_drafts(
    user: User, language: Language, run_id: int | None, model: str, changes: Mapping[str, object]
) -> Drafting:
    """A steward may draft with a run of theirs. Building the archive for it takes an admin."""
    if not run_id:
        return start_loop(permissions.admin(user), language, model, changes)

    run = get_object_or_404(runs_for(permissions.steward(user), Role.STEWARD), pk=run_id)
    if model or changes:
        raise Refusal("Drafting with a run trains nothing, so it takes no model or settings.")
    return start_drafting(user, language, run)


def may_follow(user: User, drafting: Drafting) -> bool:
    """An order may cover collections that others cannot see."""
    return sees_everything(user) or drafting.author_id == user.pk


def stop_for(user: User, language: Language) -> None:
    latest = latest_drafting(language)
    if not (may_follow(user, latest) if latest else sees_everything(user)):
        raise PermissionDenied
    if latest:
        stop(latest)


def start_loop(
    user: User, language: Language, model: str = "", changes: Mapping[str, object] = {}
) -> Drafting:
    """Build, train unless a model is current, and draft. Naming a `model` waives the least text."""
    stock = stock_of(language, visible_to(user, Role.STEWARD))
    if obstacles := obstacles_to(stock, 1 if model.strip() else LEAST_TEXT_MS):
        raise Refusal(" ".join(obstacles))

    [(archive_id, _)] = stock.text.most_common(1)
    drafting = Drafting(
        language=language,
        author=user,
        archive_id=archive_id,
        model=starting.checked_name(model),
        changes=checked_changes(changes),
    )
    return _start(drafting, ["bring-release", "choose-model", *_DRAFTING])


def start_drafting(user: User, language: Language, run: Run) -> Drafting:
    """With a model that has been trained already."""
    gate.require_usable(run)
    if language.code not in run.languages:
        raise Refusal(f"Run {run.pk} was not trained on {language.name}.")
    if obstacles := obstacles_to(stock_of(language, visible_to(user, Role.STEWARD)), 0):
        raise Refusal(" ".join(obstacles))
    return _start(Drafting(language=language, author=user, run=run), _DRAFTING)


@transaction.atomic
def stop(drafting: Drafting) -> None:
    """The training that it started stops too. Asking again picks up from there."""
    builds.cancel_build(drafting.build)
    if drafting.archive_id and drafting.run and drafting.run.build:
        builds.cancel_build(drafting.run.build)


def checked_changes(changes: Mapping[str, object]) -> dict[str, object]:
    """Settings as people type them, under their own names and as their own types."""
    names = [name.strip().lower().replace("-", "_") for name in changes]
    training, decoding = starting.settings_from(changes)
    return {
        name: getattr(decoding if hasattr(decoding, name) else training, name) for name in names
    }


@transaction.atomic
def _start(drafting: Drafting, stages: list[str]) -> Drafting:
    """Asking twice for the same gives the first order."""
    language = drafting.language
    if running := language.draftings.filter(build__state=Build.State.RUNNING).first():
        if _wishes(running) != _wishes(drafting):
            raise Refusal(f"{language.name} is being drafted in another way. Stop that first.")
        return running

    drafting.build = builds.start(Build(title=f"Drafting {language.name}", stages=stages))
    drafting.save()
    return drafting


def _wishes(drafting: Drafting) -> object:
    return (drafting.model, drafting.changes) if drafting.archive_id else drafting.run_id
