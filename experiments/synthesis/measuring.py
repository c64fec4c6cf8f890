"""The job that scores a system's speech, and the real recordings of the same prompts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import Job
from corpus.pipeline.errors import Refusal
from corpus.pipeline.scoring.errors import count
from corpus.pipeline.scoring.speech import Measures
from experiments.runs import gate
from experiments.runs.clips import Shelf
from experiments.runs.preparing import run_of
from experiments.runs.slices import Slice
from experiments.synthesis.judging import Heard, Judge, judges_of
from experiments.synthesis.models import System, Utterance

_AT_ONCE = 16


def measure(job: Job) -> Commit:
    run = run_of(job)
    system = System.objects.get(run=run)
    if run.finished_at:
        return lambda: None

    gate.require_open(run)
    left = list(system.utterances.filter(real__isnull=True).order_by("pk"))
    if not left:
        summary = system.summed_up()
        return lambda: _update(system, summary=summary)
    if not all(one.file.is_file() for one in left if one.ms):
        raise Refusal(f"Its speech has gone from {system.folder}. Start a new run.")

    total, done = system.utterances.count(), 0
    judges, system.absent = judges_of(system, has_begun=len(left) < total)
    known = _real_measures_like(system)

    turn = Slice(job, is_barred=lambda: gate.why_barred(run))
    while done < len(left) and not (done and turn.is_over()):
        some = left[done : done + _AT_ONCE]
        _measure(system, some, judges, known)
        done += len(some)
        queue.report(job, total - len(left) + done, total)

    def commit() -> None:
        Utterance.objects.bulk_update(left[:done], ["measures", "real"], batch_size=200)
        _update(system, absent=system.absent)

    # The last job of the chain finds none left, and sums them up outside any transaction.
    return turn.again(1 - (len(left) - done) / total, commit)


def _measure(
    system: System, some: Sequence[Utterance], judges: dict[str, Judge], known: dict[Any, Any]
) -> None:
    shelf = Shelf(system.run.work_folder)

    def measured(files: dict[Utterance, Path]) -> dict[Utterance, Any]:
        heard = [
            Heard(
                file,
                one.language,
                one.text,
                shelf.sound_file(one.voice_id) if one.voice_id else None,
            )
            for one, file in files.items()
        ]
        found = {name: judge(heard) for name, judge in judges.items()}
        return {
            one: _stored(one, {name: values[place] for name, values in found.items()})
            for place, one in enumerate(files)
        }

    new = [one for one in some if (one.prompt_id, one.voice_id) not in known]
    real = measured({one: shelf.sound_file(one.prompt_id) for one in new})
    is_real = system.kind == System.Kind.REAL
    own = measured({one: one.file for one in some if one.ms and not is_real})

    for one in some:
        one.real = real.get(one) or known[one.prompt_id, one.voice_id]
        one.measures = one.real if is_real and one.ms else own.get(one) or _stored(one, {})


def _stored(utterance: Utterance, values: dict[str, Any]) -> Any:
    chars = count(utterance.text, "").chars
    measures = Measures(chars, values.get("cer"), values.get("similarity"), values.get("utmos"))
    return msgspec.to_builtins(measures)


def _real_measures_like(system: System) -> dict[Any, Any]:
    """From the latest system that had the same judges on the same release."""
    others = System.objects.filter(run__fingerprint=system.run.fingerprint, summary__isnull=False)
    for other in others.exclude(pk=system.pk).order_by("-pk"):
        if (other.judges, other.absent.keys()) == (system.judges, system.absent.keys()):
            rows = other.utterances.values_list("prompt_id", "voice_id", "real")
            return {(prompt_id, voice_id): real for prompt_id, voice_id, real in rows if real}
    return {}


def _update(system: System, **columns: object) -> None:
    System.objects.filter(pk=system.pk).update(**columns)
