"""Writing out test prompts, and scoring the speech that comes back."""

import io
import os
import shutil
import zipfile

import numpy as np
import pytest
import soundfile

from corpus.models import Release
from corpus.pipeline.errors import Refusal
from experiments import extra
from experiments.runs.models import Run
from experiments.runs.sources import Source
from experiments.synthesis import exporting, starting
from experiments.synthesis.models import Judges, System
from tests.builders.api import Caller
from tests.builders.requests import signed_in, words
from tests.builders.runs import record
from tests.builders.systems import permit_synthesis, read_prompts, speaker_model, tone


@pytest.fixture(autouse=True)
def source(archive, build, monkeypatch):
    monkeypatch.setattr(extra, "is_installed", lambda: False)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    record(archive, 3)
    build()
    permit_synthesis()
    return Source(Release.objects.get())


@pytest.fixture
def speech(source, tmp_path):
    """Of a system that repeats its voice prompt."""
    exporting.write_prompts(source, [], tmp_path / "prompts")
    (tmp_path / "Echo").mkdir()
    for prompt in read_prompts(tmp_path / "prompts"):
        voice = tmp_path / "prompts" / prompt["ref_audio"]
        shutil.copy(voice, tmp_path / "Echo" / f"{prompt['id']}.flac")
    return tmp_path / "Echo"


@pytest.fixture
def score(source, work, tmp_path):
    def score(place):
        judges = Judges(speaker_model=speaker_model(tmp_path / "speaker.onnx"))
        order = starting.scoring_order(source, "", [], {}, Run.objects.all())
        started = starting.start_outside(order, judges, place)
        work()
        return System.objects.get(pk=started.pk)

    return score


def test_speech_is_scored_beside_the_real_recordings_and_what_is_absent_says_why(speech, score):
    system = score(speech)

    [mboshi] = system.scores.languages
    assert (system.run.name, system.run.state, mboshi.clips) == ("Echo", "done", 3)
    assert mboshi.own.similarity.low == pytest.approx(1, abs=1e-3)
    assert mboshi.real.similarity.value < mboshi.own.similarity.low
    assert (mboshi.own.cer, mboshi.own.utmos) == (None, None)
    assert "No recogniser was named" in system.absent["cer"]
    assert "needs the `synthesis` extra" in system.absent["utmos"]
    assert all(one.voice_id not in ("", one.prompt_id) for one in system.utterances.all())


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda file: file.unlink(), "It has no file."),
        (lambda file: file.write_bytes(b""), "The file is empty."),
        (lambda file: soundfile.write(file, np.zeros(8000), 8000), "It is silent."),
    ],
)
def test_a_clip_that_is_missing_or_unusable_counts_as_the_worst(speech, score, spoil, fault):
    spoil(min(speech.iterdir()))

    system = score(speech)

    assert system.utterances.get(ms=0).fault == fault
    assert system.scores.macro.missing == 1
    assert system.scores.macro.own.similarity.value == pytest.approx(2 / 3, abs=1e-3)


def test_files_are_found_as_people_save_and_pack_them(speech, score, tmp_path):
    first, second, third = (file.stem for file in speech.iterdir())
    names = [f"out\\{first}.WAV", f"out/deeper/gen_{second}_0.wav", f"{third.upper()}.wav"]
    litter = [f"__MACOSX/out/._{first}.WAV", f"{second}.txt", "warm-up.wav"]

    sound = io.BytesIO()
    soundfile.write(sound, np.stack([tone(440, 1)] * 2, axis=1), 48_000, format="WAV")
    with zipfile.ZipFile(tmp_path / "Theirs.zip", "w") as packed:
        for name in names + litter:
            packed.writestr(name, sound.getvalue())
    system = score(tmp_path / "Theirs.zip")

    assert (system.run.name, system.notes) == (
        "Theirs",
        ["Passed over: 1 sound file for no prompt."],
    )
    for utterance in system.utterances.all():
        samples, rate = soundfile.read(utterance.file)
        assert (rate, samples.shape) == (24_000, (12_000,))
        assert 20 * np.log10(samples.std()) == pytest.approx(-23, abs=0.1)


def test_a_zip_may_lead_up_a_folder_and_hold_any_format_under_any_ending(speech, score, tmp_path):
    def saved(form):
        file = io.BytesIO()
        soundfile.write(file, tone(440, 1), 24_000, format=form)
        return file.getvalue()

    wav, unknown = saved("WAV"), b"\xff" * 4
    streamed = wav[:4] + unknown + wav[8:40] + unknown + wav[44:]
    contents = {".wav": saved("MP3"), ".Mp3": saved("FLAC"), ".WAV": streamed}
    with zipfile.ZipFile(tmp_path / "Theirs.ZIP", "w", zipfile.ZIP_DEFLATED) as packed:
        for file, (ending, content) in zip(speech.iterdir(), contents.items(), strict=True):
            packed.writestr(f"../out/{file.stem}{ending}", content)
            packed.writestr(f"__MACOSX/out/{file.stem}{ending}", b"Finder's")
    system = score(tmp_path / "Theirs.ZIP")

    assert (system.run.name, system.notes) == ("Theirs", [])
    assert [one.ms for one in system.utterances.all()] == pytest.approx([1000] * 3, abs=80)


@pytest.mark.parametrize(
    ("method", "flags", "size", "cause"),
    [
        (zipfile.ZIP_LZMA, 0, 9, "a method other than Deflate"),
        (zipfile.ZIP_DEFLATED, 1, 9, "has a password"),
        (zipfile.ZIP_DEFLATED, 0, 2**30, "unpacks to over 100 times its size"),
    ],
)
def test_a_zip_that_cannot_safely_be_unpacked_is_refused_whole(
    speech, score, tmp_path, method, flags, size, cause
):
    first, *others = speech.iterdir()
    with zipfile.ZipFile(tmp_path / "theirs.zip", "w") as packed:
        for file in others:
            packed.write(file, file.name)
        packed.writestr(first.name, bytes(9), method)
        packed.filelist[-1].flag_bits |= flags
        packed.filelist[-1].file_size = size

    with pytest.raises(Refusal, match=cause):
        score(tmp_path / "theirs.zip")


def test_a_folders_links_lead_nowhere_outside_it_and_a_pipe_is_not_opened(speech, score, tmp_path):
    link, pipe, _ = speech.iterdir()
    link.symlink_to(link.rename(tmp_path / "elsewhere.flac"))
    (speech / "more").symlink_to(tmp_path / "prompts")
    pipe.unlink()
    getattr(os, "mkfifo", os.mkdir)(pipe)

    system = score(speech)

    faults = sorted(one.fault[:31] for one in system.utterances.all())
    assert faults == ["", "It has no file.", "It is a link that leads outside"]
    assert system.notes[0].startswith("Passed over: more. It is a link that leads outside")


def test_what_is_no_systems_speech_is_refused_and_leaves_nothing(speech, score, tmp_path, home):
    shutil.copytree(speech, speech / "again")
    causes = {
        speech: "are for the same prompt",
        tmp_path / "prompts": "No sound file .* is named by a test prompt's id",
        tmp_path / "prompts/prompts.jsonl": "neither a folder nor a whole ZIP file",
    }
    for place, cause in causes.items():
        with pytest.raises(Refusal, match=cause):
            score(place)

    assert (Run.objects.count(), list(home.glob("spoken/*"))) == (0, [])


def test_a_steward_scores_speech_on_the_page_and_through_the_api(
    source, speech, owner, work, home, django_capture_on_commit_callbacks
):
    browser, api, form = signed_in(owner), Caller(owner), {"release": source.release.pk}
    prompts = browser.post("/synthesis/score/", form | {"prompts": ""}).content
    assert "prompts.jsonl" in zipfile.ZipFile(io.BytesIO(prompts)).namelist()

    with open(shutil.make_archive(speech, "zip", speech), "rb") as packed:  # noqa: PTH123
        page = browser.post("/synthesis/score/", form | {"speech": packed}).url
        packed.seek(0)
        address = f"/api/v1/releases/{source.release.pk}/speech/?name=Again"
        sent = api.client.post(address, packed.read(), "application/octet-stream").json()
    api.send("POST", f"/releases/{source.release.pk}/systems/", {"is_real": True})
    work()

    assert "could not be downloaded: HF_HUB_OFFLINE is set" in words(browser.get(page))
    assert [(one["name"], one["kind"], one["state"]) for one in api.rows("/systems/")] == [
        ("Echo", "outside", "done"),
        ("Again", "outside", "done"),
        ("Real recordings", "real", "done"),
    ]
    real = words(browser.get(f"/runs/{Run.objects.latest('pk').pk}/"))
    assert "The real recordings on its release" in real
    assert "outside system" not in real + words(browser.get("/runs/"))

    spoken = f"/systems/{sent['id']}/utterances/"
    assert api.call("GET", f"{spoken}{api.rows(spoken)[0]['id']}/audio/").content[:4] == b"fLaC"

    with django_capture_on_commit_callbacks(execute=True):
        api.send("DELETE", f"/runs/{sent['id']}/")
    assert len(list(home.glob("spoken/*"))) == 2
