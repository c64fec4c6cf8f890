"""The model is a stand-in that hears just what the test says was spoken."""

import random
import string
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from corpus.gates import Role
from corpus.jobs.kinds import KINDS
from corpus.models import AnnotationFile, Tier
from corpus.pipeline.alignment.emissions import BLANK, Emissions
from corpus.removal import upholding
from corpus.removal.naming import Named
from experiments.matching import planning, trying
from experiments.matching.models import TierFit
from experiments.networks.spelling import Speller
from tests.builders.api import Caller
from tests.builders.archive import RATE
from tests.builders.releasing import member
from tests.builders.requests import signed_in
from tests.builders.sound import speech, write_sound

SPELLER = Speller({letter: n for n, letter in enumerate("_" + string.ascii_lowercase)}, 27, 0)


def rows(seed, count=8):
    """In times that nobody aligned, which sends a tier to review."""
    chance = random.Random(seed)
    words = ["".join(chance.sample("abdeiklmnostuwy", 4)) for _ in range(3 * count)]
    texts = [" ".join(words[n::count]) for n in range(count)]
    return [(n * 1000, n * 1000 + 1000, text) for n, text in enumerate(texts)]


@pytest.fixture
def say(archive, monkeypatch):
    said = {}

    def heard(listener, file, span, channel):
        log_probs = np.full((span.length // 20, 27), -8, np.float32)
        log_probs[:, BLANK] = 0
        tokens = SPELLER.spell(said[file.path].get(span.start, "")).tokens
        frames = 3 * np.arange(len(tokens))
        log_probs[frames, BLANK], log_probs[frames, tokens] = -8, 0
        return Emissions(log_probs, span.start, 20)

    def say(path, lines, seconds=8):
        write_sound(archive / path, speech(seconds, len(said), RATE), RATE)
        said[path] = {start: text for start, _, text in lines}

    always = replace(KINDS["plan-matching"], follows="plan-checks", is_wanted=lambda build: True)
    monkeypatch.setitem(KINDS, "plan-matching", always)
    monkeypatch.setattr(planning, "checkpoint_of", lambda build: SimpleNamespace(identity="toy"))
    monkeypatch.setattr(trying, "listener_of", lambda job: SimpleNamespace(speller=SPELLER))
    monkeypatch.setattr(trying, "heard", heard)
    return say


def test_the_recording_that_fits_comes_first_but_a_person_chooses(archive, say, build, work, owner):
    say("congo/story.wav", rows(1), seconds=6)
    say("congo/zoom1.wav", rows(2))
    say("congo/zoom2.wav", rows(3))
    archive.transcript("congo/story.eaf", {"tx@S1": rows(3)})
    build()
    annotated, caller = AnnotationFile.objects.get(), Caller(owner)
    address = f"/review/pairings/{annotated.pk}/"

    def offered(caller):
        candidates = caller.call("GET", address).json()["evidence"]["candidates"]
        return [(one["path"], one["fit"] and one["fit"]["verdict"]) for one in candidates]

    assert annotated.state == "overrun"
    misfits = [("congo/story.wav", "misfit"), ("congo/zoom1.wav", "misfit")]
    assert offered(caller) == [("congo/zoom2.wav", "fits"), *misfits]
    page = signed_in(owner).get(address).text
    assert page.index("The text fits the sound") < page.index("The text does not fit the sound")
    assert not build().jobs.filter(kind="match").exists()

    upholding.uphold(Named(recording="congo/zoom2.wav").holds(), "They asked", owner)
    work()
    assert not TierFit.objects.filter(recording__file__path="congo/zoom2.wav").exists()
    assert [one for one in offered(caller) if one[1]] == misfits


def test_two_swapped_files_find_each_others_recordings_in_their_collection(archive, say, build):
    def uneven(seed, mark=""):
        return [(start, end - start // 20, text + mark) for start, end, text in rows(seed)]

    for stem, spoken, written in (("congo/a", 1, 2), ("congo/b", 2, 1)):
        say(f"{stem}.wav", uneven(spoken))
        archive.transcript(f"{stem}.eaf", {"tx@S1": uneven(written, "\ufffd")})  # all held back
    say("hidden/copy.wav", uneven(2))
    build()

    annotated = AnnotationFile.objects.get(file__path="congo/a.eaf")
    caller = Caller(member("reviewer", congo=Role.REVIEWER))
    case = caller.call("GET", f"/review/pairings/{annotated.pk}/").json()["evidence"]
    assert [(one["path"], one["fit"]["verdict"]) for one in case["candidates"]] == [
        ("congo/b.wav", "fits"),
        ("congo/a.wav", "misfit"),
    ]
    assert (annotated.state, annotated.recording.file.path) == ("paired", "congo/a.wav")


def test_tiers_are_set_beside_the_sound_until_they_change(archive, say, build, owner, monkeypatch):
    say("a.wav", rows(1))
    tiers = {"tx@S1": rows(1), "Tier 2": rows(2), "Tier 3": [(0, 300, "ká")]}
    archive.transcript("a.eaf", tiers)
    build()
    doubtful, caller = Tier.objects.get(name="tx@S1"), Caller(owner)
    address = f"/review/tiers/{doubtful.pk}/"

    def verdicts():
        fits = caller.call("GET", address).json()["evidence"]["machine"]["fits"]
        return {name: (one["verdict"], one["lines"]) for name, one in fits.items()}

    assert doubtful.outcome == "review"
    assert verdicts() == {"tx@S1": ("fits", 6), "Tier 2": ("misfit", 6), "Tier 3": ("unknown", 0)}
    assert "The text fits the sound" in signed_in(owner).get(address).text

    monkeypatch.delitem(KINDS, "plan-matching")
    archive.transcript("a.eaf", tiers | {"tx@S1": rows(4)})
    build()
    assert verdicts().keys() == {"Tier 2", "Tier 3"}
