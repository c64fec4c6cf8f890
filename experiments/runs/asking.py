"""What a signed-in user asks of runs, on a page or through the API."""

import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from corpus import builds, home
from corpus.jobs import control
from corpus.models import Release, User
from corpus.pipeline.errors import Refusal, writing
from experiments.runs import outside, starting
from experiments.runs.models import Run
from experiments.runs.selectors import runs_for
from experiments.runs.sources import Source


def start(
    user: User,
    release: Release,
    model: str,
    languages: Sequence[str],
    settings: Mapping[str, object],
    name: str,
) -> Run:
    require_may_name(user, model)
    model, parent = starting.model_named(model.strip(), runs_for(user))
    training, decoding = starting.settings_from(settings)
    order = starting.Order(
        Source(release), model, languages, training, decoding, parent, name, author=user
    )
    return starting.start_run(order)


def require_may_name(user: User, model: str) -> None:
    if Path(model.strip()).is_absolute() and not user.is_superuser:
        raise Refusal("Only an admin can name a folder on the server. Give a name on the hub.")


def pause(run: Run) -> None:
    """It saves first."""
    if run.build:
        control.pause(run.build)


def stop(run: Run) -> None:
    if run.build:
        builds.cancel_build(run.build)


def score(
    user: User,
    release: Release,
    content: Iterable[bytes],
    file_name: str,
    system: str,
    languages: Sequence[str],
) -> Run:
    with writing(home.folder()), tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "hypotheses")
        with file.open("wb") as written:
            written.writelines(content)
        return outside.score_on_release(Source(release), file, system, languages, user, file_name)
