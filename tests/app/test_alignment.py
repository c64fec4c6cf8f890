import csv
import shutil

import pytest

from corpus import builds
from corpus.models import Archive, Finding, Job, WordTimes
from corpus.pipeline.errors import Refusal
from corpus.pipeline.release.recipe import Recipe
from corpus.releasing.previews import preview
from corpus.removal import upholding
from corpus.removal.finishing import finish
from corpus.removal.naming import Named
from experiments import extra
from experiments.alignment.models import AlignerChoice, Score
from review import handing_out
from review.queues import SEGMENTS
from tests.builders import beeps
from tests.builders.api import Caller
from tests.builders.archive import RIGHTS, column
from tests.builders.releasing import cook
from tests.builders.requests import signed_in, words
from tiercel.cli.runners import build as build_command
from tiercel.cli.runners import build_summary as summary

SAID = beeps.lines(20, seed=1)
SWAPPED = [*SAID[:3], SAID[15], *SAID[4:15], SAID[3], *SAID[16:]]
GOOD = [text for text in SAID if text not in (SAID[3], SAID[15])]


@pytest.fixture
def model(tmp_path):
    return tmp_path / "model"


@pytest.fixture(autouse=True)
def listener(database, home, archive, model, monkeypatch):
    configure(home, "")
    beeps.record(archive, "story", SAID, SWAPPED)
    return beeps.stand_in(model, monkeypatch)


@pytest.fixture
def command(archive, out, work):
    def command(aligner=None, **recipe):
        recipe = Recipe(only="labelled", **recipe)
        request = build_command.Request(archive.path, out, RIGHTS, recipe, aligner=aligner)
        build = build_command._start(request)
        work()
        build.refresh_from_db()
        return build

    return command


@pytest.fixture
def checked(command, model):
    return command(str(model))


def configure(home, alignment):
    (home / "settings.toml").write_text(f"[contact]\nlisten = false\n[alignment]\n{alignment}")


def table_in(out):
    [path] = (out / "alignment").glob("*.csv")
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_swapped_lines_wait_for_review_and_the_summary_says_so(checked, out, capsys):
    assert column(out, "text") == GOOD
    assert list(Finding.objects.filter(name="poor_alignment").values_list("segment__reason")) == [
        ("doubtful",),
        ("doubtful",),
    ]

    summary.print_summary(checked)
    printed = capsys.readouterr().out
    assert "20 of 20 transcripts judged; 2 held back" in printed
    assert "story.wav: 2" in printed


def test_later_builds_keep_the_checks_until_they_are_turned_off(checked, command, work, out):
    builds.start_build(Archive.objects.get())
    work()
    assert column(out, "text") == GOOD
    assert not Job.objects.filter(kind__in=["align", "rank"]).exists()

    command("off")
    assert column(out, "text") == SWAPPED
    assert not list(out.glob("alignment/*"))
    assert "plan-alignment" not in command().stages


def test_a_line_mended_in_elan_is_released_with_no_more_listening(
    checked, archive, command, listener, out
):
    before = listener.frames_heard
    beeps.write(archive, "story", SAID)
    command()

    assert column(out, "text") == SAID
    assert listener.frames_heard == before


def test_a_setting_turns_the_checks_on(home, model, build, out):
    configure(home, f"model = '{model}'")
    build()
    assert column(out, "text") == GOOD


def test_nothing_is_released_unchecked_when_the_model_has_gone(
    checked, archive, command, model, out
):
    shutil.rmtree(model)
    beeps.write(archive, "story", SAID[::-1])
    build = command()

    assert build.state == "failed"
    assert "There is no folder" in build.message and "--aligner off" in build.message
    assert column(out, "text") == GOOD


@pytest.mark.parametrize(
    ("given", "message"),
    [("", "takes a model's name"), ("no such/folder", "There is no folder"), ("a\0", "one line")],
)
def test_a_mistake_leaves_the_earlier_model_in_place(checked, command, model, given, message):
    with pytest.raises(Refusal, match=message):
        command(given)
    assert AlignerChoice.objects.get().model == str(model)


def test_without_the_extra_it_refuses_at_once_and_pages_say_how_to_add_it(
    checked, command, model, owner, monkeypatch
):
    monkeypatch.setattr(extra, "is_installed", lambda: False)
    for given in (str(model), None):
        with pytest.raises(Refusal, match="needs the `ml` extra"):
            command(given)

    page = signed_in(owner).get(f"/archives/{checked.archive_id}/aligner/")
    assert "uv sync --extra ml" in words(page)
    assert command("off").state == "released"


def test_the_browser_turns_the_checks_on_and_shows_the_evidence(build, model, owner, work, out):
    client, page = signed_in(owner), f"/archives/{build().archive_id}/aligner/"
    assert "They are off" in words(client.get("/source-quality/"))
    assert client.post(page, {"model": "no such/folder"}).status_code == 400

    assert client.post(page, {"model": str(model)}).status_code == 302
    work()
    assert column(out, "text") == GOOD

    item = handing_out.next_item(SEGMENTS, owner, [], None)
    shown = words(client.get(f"/review/{item}/"))
    assert "Text does not fit the sound" in shown and "a wrong one about 0" in shown


def test_the_api_turns_the_checks_on(build, model, owner, work):
    caller, path = Caller(owner), f"/archives/{build().archive_id}/aligner/"
    assert caller.call("POST", path, {"model": str(model)}).status_code == 202
    work()

    standing = {"model": str(model), "lines": 20, "judged": 20, "waiting": 2}
    assert caller.call("GET", path).json() == standing | {"mostly_unjudged": []}


def test_the_queue_and_its_pages_have_the_worst_first(archive, command, model, owner):
    garbled = [f"{SAID[0]}\ufffd", *SWAPPED[1:-1], "ʔʔʔ\ufffd"]
    beeps.write(archive, "story", garbled)
    command(str(model))

    caller, listed, query = Caller(owner), [], {}
    while True:
        page = caller.call("GET", "/queues/segments/", limit=1, **query).json()
        listed += [row["item"] for row in page["results"]]
        if not page["next"]:
            break
        query = {"cursor": page["next"].partition("cursor=")[2].partition("&")[0]}

    lines = [int(item.split("-")[1]) // beeps.EVERY_MS for item in listed]
    assert (set(lines[:2]), lines[2:]) == ({3, 15}, [0, 19])
    assert handing_out.next_item(SEGMENTS, owner, [], None) == listed[0]


def test_a_release_has_each_clips_score_and_a_recipe_cuts_by_it(checked, work, out, tmp_path):
    table = table_in(out)
    assert [row["id"] for row in table] == column(out, "id")
    assert sorted(float(row["quantile"]) for row in table) == [n / 20 for n in range(2, 20)]

    cook(work, tmp_path / "cut", drop_worst=0.25)
    kept = [row["id"] for row in table if float(row["quantile"]) >= 0.25]
    assert column(tmp_path / "cut", "id") == kept
    assert len(kept) == 15


def test_the_papers_score_can_rank_instead(home, command, model, out):
    configure(home, "rank_by = 'worst_frames'")
    command(str(model))

    in_order = sorted(table_in(out), key=lambda row: float(row["quantile"]))
    scores = [float(row["worst_frames"]) for row in in_order]
    assert scores == sorted(scores)


def test_a_cut_is_refused_while_there_are_no_scores(build, command, work):
    archive = build().archive
    with pytest.raises(Refusal, match="No transcript has an alignment score"):
        preview(archive, Recipe(name="cut", drop_worst=0.1))

    started = builds.start_recipe(archive, Recipe(only="labelled", drop_worst=0.1))
    work()
    started.refresh_from_db()
    assert "needs the alignment checks" in started.message


def test_a_language_that_cannot_be_judged_is_named(archive, command, model, out, capsys):
    beeps.write(archive, "story", beeps.lines(20, seed=2))
    summary.print_summary(command(str(model)))

    assert not Finding.objects.filter(name="poor_alignment").exists()
    assert "Most could not be judged in Mbosi (20)" in capsys.readouterr().out


def test_a_removal_leaves_no_score_and_nothing_that_was_heard(checked, home, owner, work):
    assert list(home.glob("cache/*.heard"))
    upholding.uphold(Named(recording="story.wav").holds(), "They asked", owner)
    work()
    assert (list(home.glob("cache/*.heard")), Score.objects.count()) == ([], 0)


def test_a_job_that_a_removal_overtakes_caches_none_of_it(command, model, listener, home, owner):
    command()

    def remove_and_listen(samples):
        del listener.log_probs
        upholding.uphold(Named(recording="story.wav").holds(), "They asked", owner)
        finish()
        return listener.log_probs(samples)

    listener.log_probs = remove_and_listen
    assert command(str(model)).state == "empty"
    assert not list(home.glob("cache/*.heard"))


def test_a_line_that_is_mostly_in_a_private_font_gets_no_word_times(archive, command, model):
    beeps.write(archive, "story", [SAID[0][:6] + "\ue000" * 12, *SAID[1:]])
    command(str(model))

    timed = WordTimes.objects.order_by("segment__start_ms").values_list("places", flat=True)
    assert [len(places) for places in timed[:2]] == [0, 3]
