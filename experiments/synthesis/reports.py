"""A system as pages, the API, the command and its model's card give it."""

from pathlib import PureWindowsPath

import msgspec
from msgspec import Struct

from corpus.pipeline.networks.store import EMBEDDING
from corpus.pipeline.release.markdown import plain, table
from corpus.pipeline.scoring.rates import Rate
from corpus.pipeline.scoring.speech import MEASURES, Measures, SpeechScores
from corpus.pipeline.splits import TRAIN
from experiments.runs.cards import CardParts
from experiments.runs.models import Material, Run
from experiments.synthesis.models import System, Utterance
from experiments.synthesis.selectors import why_withheld

_LEARNT = "The recogniser learnt from some of these prompts, so it flatters both CERs."
_ABOUT = "On held-out prompts, with 95% intervals. The real recordings' figures follow each."
_USE = """\
It can imitate the voices that it learnt from. Use it only as their permission for voice synthesis
allows, and say that its speech is synthetic.

A language that OmniVoice did not know has a token such as `<|lang:mdw|>`. Add that to
`model.supported_language_ids()`, and give it as `language`."""


class SystemReport(Struct):
    """`id` is its run's. `absent` says why it lacks a measure, and `judges` what took each."""

    id: int
    name: str
    kind: str
    state: str
    release_id: int | None
    why_withheld: str
    scores: SpeechScores | None
    judges: dict[str, str]
    absent: dict[str, str]
    notes: list[str]


class SpokenPrompt(Struct):
    """`cer`, `similarity` and `utmos` are this clip's own."""

    id: int
    prompt_id: str
    voice_id: str
    language: str
    text: str
    ms: int
    fault: str
    cer: float | None
    similarity: float | None
    utmos: float | None


def report_of(system: System) -> SystemReport:
    run, why = system.run, why_withheld(system)
    return SystemReport(
        id=run.pk,
        name=run.name,
        kind=system.kind,
        state=run.state,
        release_id=run.release_id,
        why_withheld=why,
        scores=None if why else system.scores,
        judges=_judges(system),
        absent=system.absent,
        notes=[*system.notes, *([_LEARNT] if _recogniser_learnt_them(system) else [])],
    )


def spoken_prompt(one: Utterance) -> SpokenPrompt:
    own = msgspec.convert(one.measures, Measures) if one.measures else Measures(1)
    cer = None if own.char_errors is None else own.char_errors / own.chars
    about = (one.pk, one.prompt_id, one.voice_id, one.language, one.text, one.ms, one.fault)
    return SpokenPrompt(*about, cer, own.similarity, own.utmos)


def worded(measure: str, value: float) -> str:
    return f"{value:.1%}" if measure == "cer" else f"{value:z.2f}"


def with_interval(measure: str, rate: Rate) -> str:
    value, low, high = (worded(measure, one) for one in msgspec.structs.astuple(rate))
    return f"{value} ({low} to {high})"


def card_parts(run: Run) -> CardParts:
    system = System.objects.get(run=run)
    rows = [
        [*plain(one.name), title, with_interval(name, own), with_interval(name, real)]
        for one in (system.scores.languages if system.scores else ())
        for name, title in MEASURES.items()
        if (own := getattr(one.own, name)) and (real := getattr(one.real, name))
    ]
    scores = table(["Language", "Measure", "This model", "Real recordings"], rows)
    absent = [f"{MEASURES[name]} was not measured." for name in system.absent]
    return CardParts("text-to-speech", "fine-tuned", [_ABOUT, scores, *absent, _USE])


def _judges(system: System) -> dict[str, str]:
    """By measure. A file's place on this computer is not for everyone who sees the system."""
    named = system.judged_by
    models = {
        "cer": f"run {named.recogniser_run}"
        if named.recogniser_run
        else Run(model=named.recogniser).model_name,
        "similarity": PureWindowsPath(named.speaker_model).name or EMBEDDING.name,
        "utmos": PureWindowsPath(named.utmos_model).name or "UTMOS22 strong",
    }
    return {name: model for name, model in models.items() if model and name not in system.absent}


def _recogniser_learnt_them(system: System) -> bool:
    number = system.judged_by.recogniser_run
    recogniser = Run.objects.filter(pk=number).first() if number else None
    if not recogniser:
        return False

    keys = system.utterances.values("recording_key")
    rows = Material.objects.filter(run__in=recogniser.lineage, split=TRAIN, recording_key__in=keys)
    learnt = {clip_id for ids in rows.values_list("clip_ids", flat=True) for clip_id in ids}
    return bool(learnt and learnt & set(system.utterances.values_list("prompt_id", flat=True)))
