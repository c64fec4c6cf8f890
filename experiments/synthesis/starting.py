"""Starting a system: one that is fine-tuned here, or one that is only scored."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
from django.db import transaction
from django.db.models import QuerySet

from corpus.pipeline.digests import checksum, digest
from corpus.pipeline.errors import Refusal
from corpus.pipeline.splits import TEST
from corpus.pipeline.training.settings import TrainingSettings
from corpus.pipeline.training.speech import OMNIVOICE, SpeechSettings
from experiments import extra
from experiments.drafts.trials import usable_labels
from experiments.runs import gate
from experiments.runs.clips import Shelf
from experiments.runs.material import store_choice
from experiments.runs.models import Run
from experiments.runs.sources import Source
from experiments.runs.starting import (
    MAX_NAME,
    Order,
    changed,
    checked_model,
    model_named,
    start_run,
)
from experiments.runs.tasks import ASR
from experiments.synthesis import SCORING, TTS, choosing, prompts
from experiments.synthesis.models import Judges, System

Start = Callable[[Order], Run]  # a command's takes up the same run, if that was stopped

_RECENT_RUNS = 50  # among which a recogniser is looked for


class _HandedIn(msgspec.Struct):
    speech: str  # a digest, which tells one run from another


def training_order(
    source: Source,
    model: str,
    languages: Sequence[str],
    typed: Mapping[str, object],
    runs: QuerySet[Run],
    labeller: int | None = None,
) -> Order:
    """`runs` are those that it may build on. `labeller` is one whose pseudo-labels it learns."""
    extra.require_omnivoice("Fine-tuning a synthesiser")
    require_subset(source)
    settings, options = changed(TrainingSettings(), SpeechSettings(), typed)

    model, parent = model_named(model.strip() or OMNIVOICE, runs)
    if labeller and parent:
        raise Refusal("A run with pseudo-labels starts from a pretrained model, not from a run.")
    if labeller:
        parent = model_named(f"run:{labeller}", runs)[1]
        if not (parent and usable_labels(parent).exists()):
            raise Refusal(f"Run {labeller} has made no pseudo-labels. Start those on its page.")
    return Order(source, model, languages, settings, parent=parent, task=TTS, options=options)


def scoring_order(
    source: Source,
    model: str,
    languages: Sequence[str],
    typed: Mapping[str, object],
    runs: QuerySet[Run],
) -> Order:
    """With no `model`, it is of the real recordings or of files."""
    if model.strip():
        extra.require_omnivoice("Speaking with a model")

    settings, options = changed(TrainingSettings(), SpeechSettings(), typed)
    model, parent = model_named(model.strip(), runs)
    return Order(source, model, languages, settings, parent=parent, task=SCORING, options=options)


def require_subset(source: Source) -> None:
    if not source.manifest.recipe.get("for_synthesis"):
        raise Refusal(
            "A synthesiser learns from a release that was made for it: clean clips, with "
            "permission for voice synthesis. Make one with `tiercel build FOLDER --preset "
            "synthesis`, or from that preset under Releases."
        )


def judges_for(order: Order, recogniser: str, runs: QuerySet[Run]) -> Judges:
    """By default, the recogniser is the latest of `runs` that knows all of the languages."""
    if recogniser.strip():
        model, run = model_named(recogniser.strip(), runs)
        if run:
            gate.require_usable(run)
        return Judges(recogniser_run=run.pk) if run else Judges(checked_model(model))

    languages = set(order.source.languages(order.languages))
    trained = runs.filter(task=ASR, finished_at__isnull=False, build__isnull=False)
    for run in trained.order_by("-pk")[:_RECENT_RUNS]:
        if languages <= set(run.languages) and not gate.why_unusable(run):
            return Judges(recogniser_run=run.pk)
    return Judges()


def start_system(order: Order, judges: Judges, start: Start = start_run) -> System:
    """Of a model, or else of the real recordings."""
    if order.task == TTS:
        return _started(order, System.Kind.TRAINED, judges, start)
    if order.model or order.parent:
        return _started(order, System.Kind.MODEL, judges, start)

    order = replace(order, name=order.name or "Real recordings", options=None)
    return _started(order, System.Kind.REAL, judges, start)


def start_outside(
    order: Order, judges: Judges, place: Path, called: str = "", start: Start = start_run
) -> System:
    """Its speech is read now, so `place` is not needed afterwards. `called` is an upload's name."""
    from experiments.synthesis import handed_in, sound

    removals, source = gate.removals_so_far(), order.source
    choice = choosing.tested(source, source.languages(order.languages))
    utterances = prompts.prompts_of(choice.of(TEST))

    with sound.scratch() as scratch:
        folder = scratch / "speech"
        notes = handed_in.take(place, called or str(place), utterances, Shelf(folder))
        content = digest(sorted((one.name, checksum(one)) for one in Shelf(folder).sound_files()))
        name = order.name or re.sub(r"(?i)\.zip$", "", Path(called or place).name)[:MAX_NAME]

        with transaction.atomic():
            if gate.removals_so_far() != removals:
                raise Refusal("Material was removed while this was being read. Try again.")

            order = replace(order, name=name, options=_HandedIn(content))
            system = _started(order, System.Kind.OUTSIDE, judges, start)
            if not system.utterances.exists():
                store_choice(system.run, choice, source.manifest)
                prompts.store(system, utterances)
                System.objects.filter(pk=system.pk).update(notes=notes)
            if not system.folder.exists():
                folder.rename(system.folder)
    return system


@transaction.atomic
def _started(order: Order, kind: System.Kind, judges: Judges, start: Start) -> System:
    system, _ = System.objects.get_or_create(run=start(order), defaults={"kind": kind})
    if system.judged_by != judges:
        system.judges, system.absent, system.summary = msgspec.to_builtins(judges), {}, None
        system.save()
        system.utterances.update(measures=None, real=None)
    return system
