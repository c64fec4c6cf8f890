"""The linguist's loop and the pseudo-label experiment, with a tiny random model."""

import pytest

from corpus.jobs import precedence
from corpus.models import Build, Language, Recording
from corpus.removal import holds, upholding
from experiments import extra
from experiments.drafts import ordering
from experiments.drafts.models import Draft, PseudoLabel
from experiments.drafts.recipes import BY_DEVICE
from experiments.runs.models import Run
from review.requests import references
from tests.builders.api import Caller, problem
from tests.builders.archive import LINES
from tests.builders.recognisers import tiny_ctc
from tests.builders.untranscribed import answer, build_with_turns, clear_speech, segment_at

QUICK = {"steps": 1, "batch_size": 2, "dev_checks": 1, "threads": 1}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return tiny_ctc(tmp_path_factory.mktemp("model"))


@pytest.fixture
def spoken(archive):
    """Three transcribed sessions, and two recordings of three clips each that are not."""
    for stem in ("frog", "pear", "moon"):
        archive.session(stem, {"tx@S1": [(*times, f"{text} {stem}") for *times, text in LINES]})
    clear_speech(archive, "story.wav", "song.wav")


def test_one_order_builds_trains_and_drafts_and_redoes_only_what_is_stale(
    spoken, start, work, model, owner, client, caplog
):
    build_with_turns(start, work)
    caller, wishes = Caller(owner), {"model": model, "changes": QUICK}

    def press():
        caller.send("POST", "/languages/mdw/drafting/", wishes)
        work()
        found = caller.get("/languages/mdw/drafting/")
        assert (found["state"], found["message"], caplog.text) == ("done", "", "")
        return found["run_id"], set(Draft.objects.values_list("pk", flat=True))

    first, drafts = press()
    assert len(drafts) == 6
    assert press() == (first, drafts)

    client.force_login(owner)
    answer(client, segment_at(5000), (5000, 8000, "wa áyéε"))
    second, _ = press()
    assert second != first
    assert Draft.objects.filter(run=second).count() == 5
    assert Draft.objects.filter(run=first).count() == 1  # for an undo

    wishes["changes"] = QUICK | {"seed": 1}
    assert press()[0] not in (first, second)

    learnt = Run.objects.get(pk=second).material.filter(session="story")
    assert list(learnt.values_list("split", "clips")) == [("train", 1)]


def test_it_waits_for_its_training_and_goes_on_after_a_stop(
    spoken, start, work, model, owner, client
):
    build_with_turns(start, work)
    client.force_login(owner)
    form = {"model": model, "changes": "steps = 1, batch-size=2\nthreads=1"}
    client.post("/languages/mdw/drafts/", form)
    client.post("/languages/mdw/drafts/", form)

    work(until="train")
    in_line = precedence.in_line({"cpu": 1, "gpu": 0})["cpu"]
    assert not in_line.exists()
    assert client.get("/languages/mdw/drafts/").context["standing"].phase == "training"

    client.post("/languages/mdw/drafts/stop/")
    assert not Build.objects.filter(state="running").exists()

    client.post("/languages/mdw/drafts/", form)
    work()
    assert (Run.objects.count(), Draft.objects.count()) == (1, 6)


def test_it_says_what_is_missing(archive, build, owner, monkeypatch):
    archive.session("frog")
    archive.sheet({"file": "frog.wav", "licence": "All rights reserved"})
    build()
    monkeypatch.setattr(extra, "is_installed", lambda: False)

    caller = Caller(owner)
    said = " ".join(caller.get("/languages/mdw/drafting/")["obstacles"])
    assert "needs the `ml` extra" in said
    assert "there is 0:00:00. 0:00:05 is kept out: Its licence does not allow" in said
    assert "no untranscribed speech" in said
    assert problem(caller.call("POST", "/languages/mdw/drafting/", {}))[0] == 409


def test_a_trial_keeps_the_surest_and_nothing_of_a_held_out_session(
    archive, spoken, start, work, model, owner, client, caplog
):
    stems = ("frog", "pear", "moon")
    clear_speech(archive, "story.wav", *(f"{stem}_Careful.wav" for stem in stems))
    (archive / "song.wav").unlink()
    build_with_turns(start, work)
    ordering.start_loop(owner, Language.objects.get(), model, QUICK)
    work()
    parent = Run.objects.get()
    drafted = set(Draft.objects.values_list("recording__session__name", flat=True))
    assert {"story", *stems} - drafted == {parent.material.get(split="test").session}

    client.force_login(owner)
    client.post(f"/runs/{parent.pk}/pseudo-labels/", {"keep": [50, 100]})
    work()

    held_out = set(parent.material.exclude(split="train").values_list("session", flat=True))
    [shown] = client.get(f"/runs/{parent.pk}/pseudo-labels/").context["trials"]
    report = shown["report"]
    assert (len(held_out), report.state, caplog.text) == (2, "done", "")
    assert [(one.percent, one.clips) for one in report.shares] == [(0, 0), (50, 3), (100, 6)]
    assert shown["chart"]["across"] == [0, 50, 100]

    added = Run.objects.get(arm__percent=50).material.filter(origin="machine")
    surest = PseudoLabel.objects.order_by("-confidence", "clip").values_list("clip", flat=True)
    assert {clip for row in added for clip in row.clip_ids} == set(surest[:3])

    every = Run.objects.get(arm__percent=100).material.filter(origin="machine")
    assert {row.split for row in every} == {"train"}
    assert held_out.isdisjoint(row.session for row in every)

    again = Caller(owner).send("POST", f"/runs/{parent.pk}/pseudo-labels/", {"keep": [50]})
    assert again["id"] == report.id
    work()
    assert Run.objects.count() == 3

    scope = references.of_recording(Recording.objects.get(file__path="story.wav"), "story")
    upholding.uphold([holds.place(scope.hold(), True)], "Asked for", owner, by_job=False)
    assert PseudoLabel.objects.count() == 3
    assert (Run.objects.get(arm__percent=100).state, Run.objects.get(arm=None).state) == (
        "withdrawn",
        "done",
    )


def test_training_on_a_cpu_is_bounded_however_much_text_there_is():
    epochs = [BY_DEVICE["cpu"].for_text(3600 * hours)["epochs"] for hours in (0.1, 1, 50)]

    assert epochs == [20, 3, 0.06]
