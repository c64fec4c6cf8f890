"""Starting a run, and taking one up again."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import msgspec
from django.db import transaction
from django.db.models import QuerySet

from corpus import builds
from corpus.jobs import control
from corpus.models import Build, Job, User
from corpus.pipeline.digests import checksum, digest
from corpus.pipeline.errors import Refusal
from corpus.pipeline.training.settings import OF_THE_MACHINE, DecodingSettings, TrainingSettings
from experiments import extra
from experiments.runs import gate, slices
from experiments.runs.models import Run
from experiments.runs.sources import Source
from experiments.runs.tasks import ASR, TASKS

DEVICES = ("auto", "cpu", "cuda")
MAX_NAME = 200

First = TypeVar("First", bound=msgspec.Struct)
Second = TypeVar("Second", bound=msgspec.Struct)

_HUB_NAME = re.compile(r"(?:\w[\w.-]{0,95}/)?\w[\w.-]{0,95}", re.ASCII)


@dataclass(frozen=True)
class Order:
    """What a run is to do. With no `model`, it goes on from its parent's weights."""

    source: Source
    model: str = ""
    languages: Sequence[str] = ()
    settings: TrainingSettings = field(default_factory=TrainingSettings)
    decoding: DecodingSettings = field(default_factory=DecodingSettings)
    parent: Run | None = None
    name: str = ""
    author: User | None = None
    device: str = "auto"
    slice_seconds: float = slices.USUAL_SECONDS

    # Kinds of job to run before training, which can add machine labels.
    before: Sequence[str] = ()

    task: str = ASR
    options: msgspec.Struct | None = None  # the task's own settings


def settings_from(given: Mapping[str, object]) -> tuple[TrainingSettings, DecodingSettings]:
    return changed(TrainingSettings(), DecodingSettings(), given)


def changed(first: First, second: Second, given: Mapping[str, object]) -> tuple[First, Second]:
    """Two groups of settings, with the values given. Those may be text, as people type them."""
    fields = (*msgspec.structs.fields(first), *msgspec.structs.fields(second))
    kinds = {one.name: one.type for one in fields}
    values = {}
    for typed, value in given.items():
        name = re.sub(r"[\s-]+", "_", typed.strip().lower())
        if name not in kinds:
            raise Refusal(f"There is no setting “{typed[:50]}”. There are: {', '.join(kinds)}.")
        try:
            plain = _number(value) if isinstance(value, str) else value
            values[name] = msgspec.convert(plain, kinds[name], strict=False)
        except msgspec.ValidationError as error:
            raise Refusal(f"{name} cannot be “{str(value)[:50]}”. {_wanted(error)}") from error

    own = {name: values.pop(name) for name in second.__struct_fields__ & values.keys()}
    try:
        return (
            type(first)(**msgspec.structs.asdict(first) | values),
            type(second)(**msgspec.structs.asdict(second) | own),
        )
    except ValueError as error:
        raise Refusal(f"{error}.") from error


def model_named(given: str, runs: QuerySet[Run]) -> tuple[str, Run | None]:
    """An order's model and parent. A run's model is known as that, wherever it was copied."""
    if number := re.fullmatch(r"run[: ]?(\d{1,9})", given.strip(), re.ASCII | re.IGNORECASE):
        parent = runs.filter(pk=number[1]).first()
        if not parent:
            raise Refusal(f"There is no run {number[1]}.")
        return "", parent

    for run in runs.exclude(finished_at=None).order_by("-pk") if Path(given).is_absolute() else ():
        if given == str(run.model_folder) or (given in run.copies and _holds_copy(given, run)):
            return "", run
    return given, None


def start_run(order: Order) -> Run:
    run = _run_for(order)
    stages = ["plan-run", *run.kind.stages, "keep-model"]
    for kind in order.before:
        stages.insert(stages.index("train"), kind)

    with transaction.atomic():
        if order.parent:
            order.parent.refresh_from_db()
            # A parent that does not give its weights gives labels.
            gate.require_usable(
                order.parent, task=run.kind.starts_from if run.is_continued else ASR
            )

        run.save()
        if order.parent:
            run.collections.set(order.parent.collections.all())
        run.build = builds.start(Build(title=run.title, stages=[*stages, "finish-errand"]))
        run.save(update_fields=["build"])
    return run


def runs_like(order: Order) -> QuerySet[Run]:
    """Those that were asked for in the same words, and have not been withdrawn."""
    return Run.objects.filter(identity=_run_for(order).identity, withdrawn_at=None)


def unfinished_like(order: Order) -> Run | None:
    """The latest, if it can still go on."""
    return runs_like(order).exclude(build__state=Build.State.DONE).order_by("pk").last()


def resume(run: Run) -> None:
    """Whether it was paused, stopped or failed."""
    if not run.build or run.build.state == Build.State.DONE:
        return

    if not run.is_outside:
        extra.require("Training")
    gate.require_open(run)
    with transaction.atomic():
        control.resume(run.build)
        if not run.build.jobs.filter(state=Job.State.RUNNING).exists():
            builds.cancel_build(run.build)  # so that it looks at its release again
            builds.reopen(run.build)


def checked_name(name: str) -> str:
    name = " ".join(name.replace("\0", " ").split())
    if len(name) > MAX_NAME:
        raise Refusal(f"A name has at most {MAX_NAME} characters.")
    return name


def _run_for(order: Order) -> Run:
    has_model = bool(TASKS[order.task].card or order.model or order.parent)
    if has_model:
        extra.require("Training")
    if order.device not in DEVICES:
        raise Refusal(f"The device is one of {', '.join(DEVICES)}.")
    if not 0 < order.slice_seconds <= slices.MOST_SECONDS:
        raise Refusal(f"A run saves at least every {slices.MOST_SECONDS // 60} minutes.")

    source, parent = order.source, order.parent
    if parent and not order.model:
        model = parent.model
    else:
        model = checked_model(order.model) if has_model else ""

    run = Run(
        task=order.task,
        author=order.author,
        release=source.release,
        folder=str(source.folder or ""),
        fingerprint=source.fingerprint,
        is_private=source.manifest.not_for_distribution or bool(parent and parent.is_private),
        is_foreign=not source.release or bool(parent and parent.is_foreign),
        languages=source.languages(order.languages),
        model=model,
        parent=parent,
        is_continued=bool(parent and not order.model),
        settings=msgspec.to_builtins(order.settings),
        decoding=msgspec.to_builtins(order.decoding) if order.task == ASR else {},
        options=msgspec.to_builtins(order.options) or {},
        device=order.device,
        slice_seconds=order.slice_seconds,
    )

    spoken = (
        ", ".join(run.languages) if len(run.languages) < 4 else f"{len(run.languages)} languages"
    )
    run.name = checked_name(order.name) or f"{run.model_name.rpartition('/')[2]} on {spoken}"
    run.identity = digest(
        *(run.release_id, run.folder, run.languages, run.model, run.parent_id, run.is_continued),
        *(run.settings | dict.fromkeys(OF_THE_MACHINE), run.decoding, order.before),
        *(() if run.task == ASR else (run.task, run.options)),
    )
    return run


def checked_model(model: str) -> str:
    """A folder is given by its whole path, since a worker starts elsewhere."""
    model = model.strip()
    if Path(model).is_absolute():
        if not Path(model, "config.json").is_file():
            raise Refusal(f"{model} is not a model's folder: it has no config.json.")
    elif not _HUB_NAME.fullmatch(model) or ".." in model or model.startswith(("trained/", "runs/")):
        raise Refusal(
            f"“{model}” is neither a folder nor a model's name on the Hugging Face hub, "
            "such as openai/whisper-tiny."
        )
    return model


def _holds_copy(folder: str, run: Run) -> bool:
    files = {Path(folder, name): sha256 for name, sha256 in run.files.items()}
    return all(file.is_file() and checksum(file) == sha256 for file, sha256 in files.items())


def _number(text: str) -> str:
    """With a decimal comma made a point, and the zero that a leading point stands for."""
    text = re.sub(r"^(-?\d+),(\d{1,2}|\d{4,})$|^(0),(\d+)$", r"\1\3.\2\4", text.strip())
    return re.sub(r"^\.", "0.", text)


def _wanted(error: msgspec.ValidationError) -> str:
    """Its "Expected `int | null` >= 1", for someone who is no programmer."""
    found = re.match(r"Expected `(int|float|bool)[^`]*`( [<>]=? [^ ,]+)?", str(error))
    kinds = {"int": "a whole number", "float": "a number", "bool": "true or false"}
    return f"It takes {kinds[found[1]]}{found[2] or ''}." if found else f"{error}."
