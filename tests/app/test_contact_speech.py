"""One test runs the real whisper-tiny. The others have a stand-in that goes by a clip's length."""

from pathlib import Path

import numpy as np
import pytest
import soundfile

import tiercel
from corpus.models import Finding, Segment
from corpus.removal import upholding
from corpus.removal.naming import Named
from experiments.alignment.models import AlignerChoice
from experiments.contact import hearing
from experiments.contact.models import Hearing
from experiments.contact.switch import listens, why_not_running
from review.queues import SEGMENTS
from tests.builders.archive import LINES, RATE, column, released
from tests.builders.sound import write_sound
from tests.builders.untranscribed import answer, build_with_turns, clear_speech, rows_of, segment_at

HAWAIIAN = Path(tiercel.__file__).parent / "sample/hawaiian/haw01.ogg"
PROMPT = Path(__file__).parents[1] / "builders/english_prompt.ogg"  # by Piper's ljspeech voice
TEXTS = [text for *_, text in LINES]


class StandIn:
    languages = ("en", "yo")

    def __init__(self):
        self.heard_ms = []
        self.english_ms = {1700}

    def identify(self, clips):
        lengths = [len(clip) * 1000 // RATE for clip in clips]
        self.heard_ms += lengths
        return np.log([[0.97, 0.03] if ms in self.english_ms else [0.02, 0.98] for ms in lengths])


@pytest.fixture
def choose(home):
    def choose(model, listen="true"):
        (home / "settings.toml").write_text(f"[contact]\nlisten = {listen}\nmodel = '{model}'")

    return choose


@pytest.fixture
def model(tmp_path):
    folder = tmp_path / "model"
    folder.mkdir()
    (folder / "config.json").write_text('{"model_type": "bert"}')
    (folder / "model.safetensors").write_text("weights")
    return folder


@pytest.fixture
def stand_in(monkeypatch, choose, model):
    identifier = StandIn()
    monkeypatch.setattr(hearing, "_identifier", lambda *_: identifier)
    choose(model)
    return identifier


def test_whisper_holds_back_an_english_prompt(archive, build, choose, out, client, owner):
    prompt, (own, rate) = soundfile.read(PROMPT)[0], soundfile.read(HAWAIIAN)
    own = np.interp(np.arange(0, 9, 1 / RATE), np.arange(len(own)) / rate, own)
    write_sound(archive / "one.wav", np.concatenate([own, prompt]), RATE)
    times = [(0, 4500), (4500, 9000), (9000, 9000 + len(prompt) * 1000 // RATE)]
    lines = [(*span, text) for span, text in zip(times, TEXTS, strict=True)]
    archive.transcript("one.eaf", {"tx@S1": lines})
    choose("openai/whisper-tiny")

    build()

    assert column(out, "text") == TEXTS[:2]
    client.force_login(owner)
    page = client.get(f"/review/{SEGMENTS.item(SEGMENTS.doubtful().get())}/").text
    assert "The model gives <b>English</b> a chance of" in page


def test_a_rebuild_hears_only_what_is_new(archive, build, stand_in, model):
    archive.session("one")
    build()
    assert stand_in.heard_ms == [1600, 1800, 1700]

    assert not build().jobs.filter(kind__in=["hear-labelled", "sift-labelled"]).exists()

    archive.transcript("one.eaf", {"tx@S1": [(500, 2000, "ngá lédi bána"), *LINES[1:]]})
    build()
    assert stand_in.heard_ms[3:] == [1500]
    assert Finding.objects.get(name="contact_speech").segment.start_ms == 5000

    (model / "model.safetensors").write_text("other weights")
    build()
    assert stand_in.heard_ms[4:] == [1500, 1800, 1700]


def test_a_flagged_unlabelled_clip_waits(archive, build, stand_in, out, model, client, owner):
    write_sound(archive / "talk.wav", *soundfile.read(HAWAIIAN))
    archive.session("one")
    build(only="")
    clip = Segment.objects.filter(subset="unlabelled", reason="ready").first()

    stand_in.english_ms.add(stand_in.heard_ms[3])
    (model / "model.safetensors").write_text("other weights")
    build(only="")

    assert sorted(one.subset for one in SEGMENTS.doubtful()) == ["labelled", "unlabelled"]
    client.force_login(owner)
    assert "<b>English</b> a chance of 97%" in client.get(f"/review/{SEGMENTS.item(clip)}/").text
    assert ("talk.wav", clip.start_ms / 1000) not in [
        (row["source"], row["start"]) for row in released(out)
    ]


def test_a_prompt_that_a_transcriber_trims_off_is_not_released(
    archive, start, work, stand_in, out, client, owner
):
    clear_speech(archive, "story.wav")
    build_with_turns(start, work, [(500, 3500, 0), (5000, 9000, 0)])
    client.force_login(owner)

    answer(client, segment_at(5000), (6700, 9000, TEXTS[0]))
    build_with_turns(start, work, [(500, 3500, 0), (5000, 9000, 0)])

    assert rows_of(out) == [(500, 3500, ""), (6700, 9000, TEXTS[0])]
    assert segment_at(5000).reason == "doubtful"


def test_nothing_is_flagged_in_the_recordings_own_language(archive, build, stand_in, out):
    archive.session("one")
    build()
    assert column(out, "text") == TEXTS[:2]

    build(language="Bislama")
    assert column(out, "text") == TEXTS

    build()
    assert column(out, "text") == TEXTS[:2]


def test_turning_it_off_lets_the_segments_go(
    archive, build, start, work, stand_in, choose, model, out
):
    archive.session("one")
    build()

    choose(model, listen="false")
    start()
    work(until="forget-contact")
    off = build()

    assert column(out, "text") == TEXTS
    assert "settings.toml turns it off" in why_not_running(off.archive, off.settings)
    assert not [stage for stage in build().stages if "forget" in stage or "hear-" in stage]


def test_a_removal_erases_what_was_heard(archive, build, stand_in, owner, work):
    archive.session("one")
    build()
    assert Hearing.objects.exists()

    upholding.uphold(Named(recording="one.wav").holds(), "They asked", owner)
    work()

    assert not Hearing.objects.exists()


def test_it_comes_with_the_alignment_checks(archive, build):
    archive.session("one")
    plain = build()
    assert why_not_running(plain.archive, plain.settings).startswith("It is off.")

    AlignerChoice.objects.create(archive=plain.archive, model="any")

    assert listens(plain.archive, plain.settings)


def test_a_build_that_did_not_ask_for_it_says_that_it_went_without(
    archive, build, home, tmp_path, monkeypatch
):
    archive.session("one")
    (home / "settings.toml").write_text(f"[contact]\nmodel = '{tmp_path / 'lost'}'")
    monkeypatch.setattr("experiments.contact.switch.aligner_for", lambda *_: "any")

    built = build()

    assert built.state == "released"
    assert built.notes[0].startswith("This build did not listen for contact languages. There is no")
    assert why_not_running(built.archive, built.settings).startswith("There is no folder")


@pytest.mark.parametrize(
    ("name", "cause"), [("lost", "There is no folder"), ("model", "it is a bert model")]
)
def test_a_build_that_asked_for_it_fails_without(archive, build, choose, model, name, cause):
    archive.session("one")
    choose(model.with_name(name))

    built = build()

    assert built.state == "failed"
    assert cause in built.message
