"""Small systems of synthetic speech, with tones in place of what a network would say."""

import json

import numpy as np
from django.utils import timezone
from msgspec.structs import replace

from corpus.models import Collection, Release
from corpus.pipeline.release.sounds import encoded
from experiments.runs.choosing import Choice, Origin
from experiments.runs.clips import Shelf
from experiments.runs.material import store_choice
from experiments.runs.models import Run
from experiments.runs.sources import Source
from experiments.synthesis import SCORING
from experiments.synthesis.models import System, Utterance
from tests.builders.releasing import PERMISSION, give

RATE = 24_000

_NO_PERMISSION = {"permitted_by": "", "permitted_on": None}


def permit_synthesis(is_given=True):
    for name in Collection.objects.values_list("name", flat=True):
        give(name, may_synthesise=is_given, **(PERMISSION if is_given else _NO_PERMISSION))


def tone(hertz, seconds=0.3):
    return (3000 * np.sin(2 * np.pi * hertz * np.arange(int(seconds * RATE)) / RATE)).astype(
        "int16"
    )


def small_system(name="Beeper", kind="outside", hertz=440, release=None):
    """It speaks every labelled clip of the latest release, each in the voice of the next."""
    source = Source(release or Release.objects.latest("pk"))
    languages = source.languages()
    shards = source.shards(languages)
    clips = [replace(clip, split="test") for shard in shards for clip in source.clips(shard)]

    run = Run.objects.create(
        task=SCORING,
        name=name,
        release=source.release,
        languages=languages,
        finished_at=timezone.now(),
    )
    store_choice(run, Choice([(clip, Origin.RELEASE) for clip in clips]), source.manifest)

    system = System.objects.create(run=run, kind=kind)
    for clip, voice in zip(clips, [*clips[1:], clips[0]], strict=True):
        Shelf(system.folder).put_sound(clip.id, encoded(tone(hertz), RATE, "flac"))
        Utterance.objects.create(
            system=system,
            language=clip.language,
            prompt_id=clip.id,
            recording_key=clip.recording,
            voice_id=voice.id,
            voice_recording_key=voice.recording,
            text=clip.text,
            ms=300,
        )
    return system


def speaker_model(file):
    """Its embedding is how much each filterbank varies."""
    import onnx

    network = onnx.parser.parse_model(
        """<ir_version: 8, opset_import: ["" : 13]>
        spread (float[clips, frames, 80] x) => (float[clips, 80] y) {
            y = ReduceL2 <axes = [1], keepdims = 0> (x)
        }"""
    )
    onnx.save(network, file)
    return str(file)


def read_prompts(folder):
    lines = (folder / "prompts.jsonl").read_text(encoding="utf-8").splitlines()
    return list(map(json.loads, lines))
