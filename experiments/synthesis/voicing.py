"""The jobs that run a synthesiser: fine-tuning it, and having it speak the test prompts."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import msgspec

from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import Job
from corpus.pipeline.errors import BadFile
from corpus.pipeline.splits import TEST
from corpus.pipeline.training.speech import SpeechSettings
from experiments import extra
from experiments.networks.checkpoints import find
from experiments.networks.training.examples import Example, Sound
from experiments.runs import gate, working
from experiments.runs.clips import Shelf, read_sound
from experiments.runs.erasing import erasing_after
from experiments.runs.models import Run
from experiments.runs.preparing import run_of
from experiments.runs.slices import Slice
from experiments.synthesis import sound
from experiments.synthesis.erasing import tidy
from experiments.synthesis.models import System, Utterance

if TYPE_CHECKING:
    from experiments.networks.training.task import Recipe


def train(job: Job) -> Commit:
    def recipe_of(run: Run, examples: Sequence[Example]) -> "Recipe":
        extra.require_omnivoice("Fine-tuning a synthesiser")
        from experiments.networks.synthesis.task import recipe_for

        tidy(run, lambda clip_id: False)  # after a restore, it may have an earlier model's speech
        settings = msgspec.convert(run.options, SpeechSettings)
        return recipe_for(
            find(run.first_weights), find(run.model), examples, settings.batch_seconds
        )

    return working.train_slice(job, recipe_of, "omnivoice")


def speak(job: Job) -> Commit:
    run = run_of(job)
    system = System.objects.get(run=run)
    left = list(system.utterances.filter(ms=0, fault="").order_by("pk"))
    if not left:
        return lambda: None

    gate.require_open(run)
    is_real, total, done = system.kind == System.Kind.REAL, system.utterances.count(), 0
    with erasing_after(run) if is_real else working.working_on(run):
        say = _recordings(run) if is_real else _speaker(run, system)
        turn = Slice(job, is_barred=lambda: gate.why_barred(run))
        for done, utterance in enumerate(left, 1):
            try:
                sound.keep(Shelf(system.folder), utterance, say(utterance))
            except BadFile as error:
                utterance.fault = str(error)

            queue.report(job, total - len(left) + done, total)
            if turn.is_over():
                break

    def commit() -> None:
        Utterance.objects.bulk_update(left[:done], ["ms", "fault"], batch_size=500)

    return commit if done == len(left) else turn.again(1 - (len(left) - done) / total, commit)


def _recordings(run: Run) -> Callable[[Utterance], Sound]:
    return lambda utterance: read_sound(Shelf(run.work_folder).sound_file(utterance.prompt_id))


def _speaker(run: Run, system: System) -> Callable[[Utterance], Sound]:
    extra.require_omnivoice("Speaking with a model")
    from experiments.networks.synthesis.speaker import Speaker
    from experiments.networks.training.machine import thread_count, threads_set

    model = str(run.made_folder) if system.kind == System.Kind.TRAINED else run.first_weights
    speaker = Speaker(model, run.model, msgspec.convert(run.options, SpeechSettings), run.device)

    shelf = Shelf(run.work_folder)
    texts = {clip.id: clip.text for clip in shelf.clips() if clip.split == TEST}

    def say(utterance: Utterance) -> Sound:
        voice_id = utterance.voice_id
        voice = (shelf.sound_file(voice_id), texts[voice_id]) if voice_id else None
        with threads_set(thread_count(run.settings["threads"])):
            return speaker.say(utterance.text, utterance.language, voice, run.settings["seed"])

    return say
