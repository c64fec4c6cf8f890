"""Handing out a trained model."""

from collections.abc import Iterable, Iterator
from time import monotonic

from corpus.models import Download, User
from corpus.models.events import Topic, record
from corpus.pipeline.errors import Refusal
from corpus.pipeline.licences import Purpose
from corpus.pipeline.release import parcels
from experiments.runs import gate
from experiments.runs.models import Run

_ASK_SECONDS = 2


def why_withheld(run: Run) -> str:
    """Passing a model on takes the same rights as passing on what it learnt from."""
    return gate.why_unusable(run, Purpose.RELEASE, run.task)


def accept_terms(run: Run, user: User) -> None:
    """They join the downloaders of its releases, who are told of removals."""
    gate.require_usable(run, Purpose.RELEASE, run.task)
    record(Topic.DOWNLOADS, "model's terms accepted", run=run.pk)
    for release_id in _not_accepted(run, user):
        name = user.get_full_name() or user.username
        Download.objects.create(release_id=release_id, user=user, name=name, email=user.email)


def check_open(run: Run, user: User) -> None:
    gate.require_usable(run, Purpose.RELEASE, run.task)
    if _not_accepted(run, user):
        raise Refusal("Accept the model's terms first.")


def as_tar(run: Run) -> tuple[str, list[parcels.Piece]]:
    """The file's name, and its content."""
    name = f"run-{run.pk}{'-not-for-distribution' * run.is_private}"
    return f"{name}.tar", list(parcels.as_tar(run.model_folder, name))


def while_open(run: Run, chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Ends early if the model is withdrawn, held or deleted while it is being sent."""
    asked_at = monotonic()
    try:
        for chunk in chunks:
            if monotonic() - asked_at > _ASK_SECONDS:
                now = Run.objects.filter(pk=run.pk).first()
                if not now or why_withheld(now):
                    return
                asked_at = monotonic()
            yield chunk
    except FileNotFoundError:
        return


def _not_accepted(run: Run, user: User) -> set[int]:
    releases = {one.release_id for one in run.lineage if one.release_id}
    return releases - set(user.downloads.values_list("release", flat=True))
