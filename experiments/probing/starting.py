"""Starting probes: one for each encoder, and one for the filterbank. None is made twice."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec
from django.db import transaction
from django.db.models import QuerySet

from corpus.models import Release, User
from corpus.pipeline.errors import Refusal
from corpus.pipeline.probing import settings as recipe
from corpus.pipeline.probing.settings import FILTERBANK, ProbeOptions, ProbeSettings
from corpus.pipeline.probing.tasks import possible, tasks_named
from corpus.pipeline.training.settings import TrainingSettings
from experiments import extra
from experiments.networks.checkpoints import find
from experiments.probing import PROBE
from experiments.probing.choosing import drawn
from experiments.probing.tables import amounts_of
from experiments.runs import asking, gate, starting
from experiments.runs.models import Run
from experiments.runs.selectors import runs_for
from experiments.runs.sources import Source
from experiments.runs.starting import Order

MOST_ENCODERS = 20

_BASELINE_NAMES = (FILTERBANK, "filterbanks", "fbank")


@dataclass(frozen=True)
class Asked:
    """As people type it."""

    encoders: Sequence[str]
    size: str = "10min"
    tasks: Sequence[str] = ()
    languages: Sequence[str] = ()
    settings: Mapping[str, object] = field(default_factory=dict)


def start(user: User, release: Release, asked: Asked) -> list[Run]:
    """On a page or through the API. They take turns on the workers."""
    for name in asked.encoders:
        asking.require_may_name(user, name)

    orders = orders_for(Source(release), asked, runs_for(user))
    finished = [finished_like(order) for order in orders]
    with transaction.atomic():
        return [
            found or _under_way(replace(order, author=user))
            for order, found in zip(orders, finished, strict=True)
        ]


def orders_for(source: Source, asked: Asked, runs: QuerySet[Run]) -> list[Order]:
    """The filterbank comes last, so that an encoder that will not load is known at once."""
    extra.require("Probing")
    names = [name.strip() for name in asked.encoders]
    names = list(dict.fromkeys(one for one in names if one and one.lower() not in _BASELINE_NAMES))
    if len(names) > MOST_ENCODERS:
        raise Refusal(f"Give at most {MOST_ENCODERS} encoders at once.")

    settings, own = _settings_from(asked.settings)
    languages = source.languages(asked.languages)
    options = ProbeOptions(
        **msgspec.structs.asdict(own),
        minutes=recipe.minutes_in(asked.size),
        tasks=possible(tasks_named(asked.tasks), languages),
    )

    orders = []
    for name in (*names, FILTERBANK):
        model, parent = starting.model_named(name, runs)
        weights = find(model).identity if Path(model).is_absolute() else ""
        called = f"run {parent.pk}" if parent else Path(model).name[:100]
        order = Order(source, model, languages, settings, parent=parent, task=PROBE)
        orders.append(
            replace(
                order,
                options=msgspec.structs.replace(options, weights=weights),
                name=f"Probe of {called} at {recipe.size_of(options.minutes)}",
            )
        )
    return orders


def finished_like(order: Order) -> Run | None:
    """One that was asked for in the same words, and read the clips that would be drawn now."""
    alike = starting.runs_like(order).exclude(finished_at=None)
    runs = list(alike.filter(fingerprint=order.source.fingerprint).order_by("-pk"))
    if not runs:
        return None

    assert isinstance(order.options, ProbeOptions)
    wanted = Counter[tuple[str, str]]()
    for clip, _ in drawn(order.source, order.languages, order.parent, order.options).clips:
        wanted[clip.language, clip.split] += clip.span.length

    amounts = amounts_of(runs)
    return next((run for run in runs if amounts[run.pk] == wanted), None)


def _under_way(order: Order) -> Run:
    run = starting.unfinished_like(order)
    if not run or gate.why_barred(run):
        return starting.start_run(order)

    starting.resume(run)
    return run


def _settings_from(given: Mapping[str, object]) -> tuple[TrainingSettings, ProbeSettings]:
    settings, own = starting.changed(recipe.TRAINING, ProbeSettings(), given)
    for name in recipe.OF_FINE_TUNING:
        if getattr(settings, name) != getattr(recipe.TRAINING, name):
            raise Refusal(f"`{name}` is a setting of fine-tuning. A probe's encoder stays frozen.")

    batch_size = settings.batch_size or recipe.TRAINING.batch_size
    return msgspec.structs.replace(settings, batch_size=batch_size), own
