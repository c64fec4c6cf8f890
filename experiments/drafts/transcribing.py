"""A trained run's words for some clips. It is for jobs alone, since it loads torch."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import msgspec

from corpus.pipeline.training.settings import DecodingSettings
from experiments import extra
from experiments.networks.recognisers.transcripts import Transcript
from experiments.networks.training.examples import Example
from experiments.runs import gate
from experiments.runs.models import Run

_UNWRITABLE = re.compile(r"[\x00-\x1f\ufffe\uffff]")  # in XML, or in PostgreSQL


class Transcriber:
    def __init__(self, run: Run) -> None:
        extra.require("Transcribing")
        gate.require_usable(run)
        from experiments.networks.recognisers.recogniser import load_recogniser

        self._run = run
        self._recogniser = load_recogniser(str(run.model_folder), device=run.device)

    def __call__(self, examples: Iterable[Example]) -> Iterator[Transcript]:
        from experiments.networks.recognisers.recogniser import transcribe

        decoding = msgspec.convert(self._run.decoding, DecodingSettings)
        threads = self._run.settings.get("threads")
        for one in transcribe(self._recogniser, examples, decoding, threads=threads):
            yield replace(one, text=" ".join(_UNWRITABLE.sub(" ", one.text).split()))
