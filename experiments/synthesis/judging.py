"""The three measures of speech. One whose model cannot be had is absent, with the reason."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile

from corpus import home
from corpus.pipeline.audio.probe import probe
from corpus.pipeline.audio.source import open_audio
from corpus.pipeline.diarization.embedding import Vectors, embed
from corpus.pipeline.errors import Refusal
from corpus.pipeline.networks import store
from corpus.pipeline.networks.runtime import batched
from corpus.pipeline.scoring.errors import count
from corpus.pipeline.spans import Span
from corpus.pipeline.training.settings import DecodingSettings
from experiments import extra
from experiments.networks.training.examples import Example
from experiments.runs import gate
from experiments.runs.clips import read_sound
from experiments.runs.models import Run
from experiments.synthesis.models import System

_LEAST_VOICE_MS = 500  # a shorter clip is padded, for the embedding network's pooling


class Heard(NamedTuple):
    file: Path
    language: str
    text: str  # that it should say
    voice: Path | None  # the clip that it should sound like

    @property
    def example(self) -> Example:
        seconds = soundfile.info(self.file).duration
        return Example(self.file.stem, self.language, "", seconds, partial(read_sound, self.file))


Judge = Callable[[Sequence[Heard]], list[float | None]]


def judges_of(system: System, has_begun: bool) -> tuple[dict[str, Judge], dict[str, str]]:
    """By measure; and why each other is absent. A score is of all of its clips, or of none."""
    makers = {"cer": _recogniser, "similarity": _likeness, "utmos": _utmos}
    judges, absent = {}, dict(system.absent) if has_begun else {}
    for name in (name for name in makers if name not in absent):
        try:
            judges[name] = makers[name](system)
        except Refusal as refusal:
            if has_begun:
                raise
            absent[name] = str(refusal)
    return judges, absent


def _recogniser(system: System) -> Judge:
    """It gives the number of characters that it got wrong."""
    named, run = system.judged_by, system.run
    model, settings = named.recogniser, DecodingSettings()
    if named.recogniser_run:
        trained = Run.objects.filter(pk=named.recogniser_run).first()
        if not trained:
            raise Refusal(f"Its recogniser, run {named.recogniser_run}, has been deleted.")
        gate.require_usable(trained)
        model, settings = str(trained.model_folder), DecodingSettings(**trained.decoding)
    if not model:
        raise Refusal("No recogniser was named, and no run has trained one for its languages.")

    extra.require("A recogniser")
    from experiments.networks.recognisers.recogniser import load_recogniser, transcribe

    recogniser = load_recogniser(model, run.device)

    def judge(clips: Sequence[Heard]) -> list[float | None]:
        examples = [clip.example for clip in clips]
        said = transcribe(recogniser, examples, settings, run.settings["threads"])
        return [count(one.text, its.text).char_errors for one, its in zip(clips, said, strict=True)]

    return judge


def _likeness(system: System) -> Judge:
    """The cosine between a clip's speaker embedding and its voice prompt's."""
    if not system.utterances.exclude(voice_id="").exists():
        raise Refusal("No speaker has two test clips, so no prompt has a voice.")

    own = system.judged_by.speaker_model
    model = Path(own) if own else store.fetch(store.EMBEDDING, home.models_folder())
    try:
        batched(model)(np.zeros((1, 100, 80), np.float32))
    except Exception as error:  # onnxruntime's errors have no closer base
        raise Refusal(f"{model.name} is not an ONNX model that takes 80 filterbanks.") from error

    def vector(file: Path) -> Vectors:
        info = probe(file)
        with open_audio(file, info, file) as source:  # FLAC needs no decoded copy
            span = Span(0, max(info.duration_ms, _LEAST_VOICE_MS))
            return embed(source, model, "cpu", 1, [span]).ravel()

    of_voice = cache(vector)
    return lambda clips: [
        float(vector(one.file) @ of_voice(one.voice)) if one.voice else None for one in clips
    ]


def _utmos(system: System) -> Judge:
    extra.require_omnivoice("UTMOS")
    from experiments.networks.synthesis.utmos import Utmos

    predict = Utmos(system.judged_by.utmos_model, system.run.device)
    return lambda clips: [predict(clip.example) for clip in clips]
