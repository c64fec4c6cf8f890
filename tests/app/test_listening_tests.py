"""Listening tests, for their listeners and their organisers."""

import csv
import io
import re
import shutil
from collections import Counter
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied

from corpus import backups
from corpus.backups import contents
from corpus.gates import Role
from corpus.models import Grant, Hold, Removal
from corpus.pipeline.errors import Refusal
from corpus.pipeline.release.removal_list import opaque_id, write_list
from corpus.removal import holds, upholding
from corpus.removal.naming import Named
from experiments.listening import organising, results, sitting
from experiments.listening.erasing import faults
from experiments.listening.models import ListeningTest, Rating
from experiments.runs import erasing
from experiments.runs.models import Run
from tests.builders.api import Caller
from tests.builders.opinions import Visitor, bare_system, let_pass
from tests.builders.releasing import give, member
from tests.builders.requests import signed_in, words
from tests.builders.runs import record
from tests.builders.systems import permit_synthesis, small_system


@pytest.fixture
def systems(archive, build):
    record(archive, 2)
    build()
    permit_synthesis()
    return [small_system("=Piper()", hertz=300), small_system("Recorded", "real", hertz=900)]


@pytest.fixture
def trial(owner):
    """Four clips, to be rated twice each."""
    ids = [bare_system("=Piper()", 300).pk, bare_system("Recorded", 900).pk]
    return organising.start_test(owner, "Voices", ids, [], 2, 2)


def visitors(trial):
    return [Visitor(one) for one in trial.listeners.order_by("pk")]


def given():
    return Counter(Rating.objects.exclude(score=None).values_list("stimulus", flat=True))


def test_a_rating_takes_headphones_and_a_whole_hearing_and_counts_once(trial, caplog):
    ana, ben = visitors(trial)
    assert "Ignore pronunciation" in words(ana.look())
    assert (ana.send().status_code, ana.clip) == (400, None)

    clip = ana.begin().clip
    let_pass(minutes=1)
    assert ana.send(clip=clip, score=4).status_code == 400  # it was never fetched
    ana.fetch()
    Rating.objects.update(heard_at=Rating.objects.get().kept_until)
    assert ana.send(clip=clip, score=4).status_code == 400  # it is still playing

    Rating.objects.update(heard_at=None)
    ana.hear()
    ben.clip = clip
    assert ben.fetch().status_code == 404
    ben.send(clip=clip, score=1)
    assert [ana.send(clip=clip, score=bad).status_code for bad in ("", 0, 6, "4.5")] == [400] * 4
    assert not given()

    for score in (4, 2):
        assert "Clip 2 of 4" in words(ana.send(clip=clip, score=score))
    assert [one.score for one in results.given(results.ratings_in(trial))] == [4]
    assert ana.link.split("/")[2] not in caplog.text


def test_nothing_that_a_listener_is_sent_tells_the_system(trial):
    ana, seen = visitors(trial)[0].begin(), {300: set(), 900: set()}
    for number in range(1, 5):
        page, clip = ana.look(), ana.fetch(Range="bytes=0-43")
        text = re.sub(rf'"clip" value="{ana.clip}"|"{ana.clip}.wav"|Clip {number} ', "", page.text)
        headers = [pair for pair in clip.headers.items() if pair[0] != "ETag"]
        seen[ana.hear()].add((text, str(headers), clip.getvalue()))
        ana.rate(1)

        assert {one["Referrer-Policy"] for one in (page, clip)} == {"no-referrer"}
        assert not any(word in page.text for word in ("Piper", "Recorded", "Voices"))
    assert seen[300] == seen[900]


def test_listeners_who_overlap_leave_and_come_back_give_each_clip_its_ratings(trial, owner):
    for listener in organising.invite(trial, owner, 7)[:5]:
        sitting.hand_out(listener)
    late, back, *_, eighth, spare = visitors(trial)
    crowd = [one.begin() for one in (late, back, eighth, spare)]
    assert [bool(one.clip) for one in crowd] == [True, True, True, False]

    late.hear()
    let_pass(minutes=15)
    assert "headphones" in words(back.look())

    back.begin().rate()
    spare.begin().rate()
    assert "nothing more to rate" in words(late.send(clip=late.clip, score=1))
    assert list(given().values()) == [2] * 4
    assert not Rating.objects.filter(score=1)


def test_the_organiser_gets_scores_in_the_api_and_in_safe_tables(trial, owner):
    for one in visitors(trial):
        one.begin().rate(score={300: 2, 900: 5}.get)
    with contents.opened(backups.make_backup(with_audio=False)) as (_, header):
        assert header.tables[Rating._meta.db_table].rows == 8
    Run.objects.get(name="=Piper()").delete()

    report = Caller(owner).get(f"/listening-tests/{trial.pk}/")
    scores = [(one["system"], one["ratings"], one["mos"]["value"]) for one in report["scores"]]
    assert (report["ratings"], scores) == (8, [("=Piper()", 4, 2), ("Recorded", 4, 5)])
    assert report["stopped"] == ["=Piper(): Its sound is no longer here."]

    browser = signed_in(owner)
    assert "5.00 3.17 to 5.00" in words(browser.get(f"/listening-tests/{trial.pk}/"))
    for name, column, total in (("scores", "mos", 7), ("ratings", "score", 28)):
        table = browser.get(f"/listening-tests/{trial.pk}/{name}.csv").text
        rows = list(csv.DictReader(io.StringIO(table)))
        assert {row["system"] for row in rows} == {"'=Piper()", "Recorded"}
        assert sum(float(row[column]) for row in rows) == total


def test_a_link_stops_when_it_is_revoked_its_test_closed_or_its_sender_gone(systems, owner):
    trial = organising.start_test(owner, "Voices", [systems[0].pk], [], 2, 2)
    steward = member("ana", tales=Role.STEWARD)
    [invited] = organising.invite(trial, steward, 1)
    one, two, three = (each.begin() for each in visitors(trial))

    def statuses(visitor):
        return visitor.fetch().status_code, visitor.client.get(visitor.link).status_code

    assert [statuses(each) for each in (one, two, three)] == [(200, 200)] * 3
    organising.revoke(trial.listeners.get(number=1))
    Grant.objects.filter(user=steward).update(role=Role.REVIEWER)
    assert [statuses(each) for each in (one, two, three)] == [(404, 404), (200, 200), (404, 404)]
    assert [bool(each.token) for each in results.invited(trial.listeners.all())] == [0, 1, 0]

    two.hear()
    organising.set_closed(trial, True)
    assert statuses(two) == (404, 410)
    two.send(clip=two.clip, score=3)
    assert not given()

    two.link = two.link.replace(f"/{invited.pk - 1}.", f"/{invited.pk}.")
    assert two.look().status_code == 404


def test_a_hold_or_a_change_of_rights_stops_clips_and_a_removal_takes_their_ratings(systems, owner):
    trial = organising.start_test(owner, "Voices", [one.pk for one in systems], sentences=6)
    for stimulus in trial.stimuli.all():
        trial.listeners.last().ratings.create(
            stimulus=stimulus, kept_until=trial.created_at, score=3
        )
    ana = visitors(trial)[0].begin()
    session = Named(recording="tales/a.wav")

    def is_playing():
        return ana.fetch().status_code == 200, "Clip" in words(ana.client.get(ana.link))

    for change in ({"may_synthesise": False}, {"access": "closed"}):
        give("tales", **change)
        assert is_playing() == (False, False)
        give("tales", may_synthesise=True, access="open")
        assert is_playing() == (True, True)

    holds.place(session.holds()[0], is_confirmed=True)
    assert is_playing() == (False, False)
    assert "paused" in words(ana.look())
    assert "asked for its removal" in results.report_of(trial).stopped[0]

    key = Hold.objects.get().recording.key
    spared = {one.pk for one in trial.stimuli.all() if key not in one.prompt_id + one.voice_id}
    upholding.uphold(Hold.objects.all(), "Asked", None, by_job=False)
    Removal.objects.update(finished_at=trial.created_at)  # its files are not what is tested here
    assert set(trial.stimuli.values_list("pk", flat=True)) == spared
    assert (len(spared), given().keys()) == (4, spared)
    assert "of 4" in words(ana.send(headphones="on"))


def test_a_test_has_the_methods_design_or_says_what_it_lacks(systems, owner):
    ids = [one.pk for one in systems]
    lost = systems[0].utterances.first()
    systems[0].utterances.filter(pk=lost.pk).update(ms=0)

    trial = organising.start_test(owner, "Voices", ids, [" MDW "])
    sentences = Counter(trial.stimuli.values_list("prompt_id", flat=True))
    assert (list(sentences.values()), lost.prompt_id in sentences) == ([2] * 5, False)
    assert (trial.ratings_per_clip, trial.listeners.count()) == (9, 9)
    page = words(signed_in(owner).get(f"/listening-tests/{trial.pk}/"))
    assert re.findall(r"(\S+) gave no speech for 1 of its 6 prompts", page) == ["=Piper()"]

    shutil.rmtree(systems[0].folder)
    assert "Clips left to rate: 5" in words(visitors(trial)[0].look())

    with pytest.raises(
        Refusal, match="In mdw, the systems share 5 sentences, and the test takes 6"
    ):
        organising.start_test(owner, "Voices", ids, sentences=6)
    with pytest.raises(Refusal, match="In eus, the systems share 0 sentences"):
        organising.start_test(owner, "Voices", ids, ["eus"])
    with pytest.raises(PermissionDenied, match="no finished system that you are a steward of"):
        organising.start_test(member("ben", tales=Role.REVIEWER), "Voices", ids)

    Run.objects.filter(pk=ids[1]).update(is_private=True)
    with pytest.raises(Refusal, match=r"“Recorded” cannot be played .* private release"):
        organising.start_test(owner, "Voices", ids)


def test_several_languages_go_through_the_pages_and_a_link_can_be_for_one(owner):
    ids = [bare_system(name, hertz, ["eus", "mdw"]).pk for name, hertz in (("A", 300), ("B", 900))]
    browser, plan = signed_in(owner), {"name": "Both", "systems": ids, "sentences": 2, "ratings": 2}
    page = browser.post("/listening-tests/new/", plan).url
    browser.post(page, {"do": "invite", "count": 1, "language": "eus"})

    everything, _, basque = visitors(ListeningTest.objects.get())
    everything.begin().rate(score={300: 2, 900: 4}.get)
    basque.begin().rate(score={300: 5, 900: 4}.get)

    rows = csv.DictReader(io.StringIO(browser.get(f"{page}scores.csv").text))
    assert [(row["language"], row["ratings"], float(row["mos"])) for row in rows] == [
        *(("", "6", 3), ("", "6", 4)),
        *(("eus", "4", 3.5), ("eus", "4", 4)),
        *(("mdw", "2", 2), ("mdw", "2", 4)),
    ]
    assert re.search(r"All \d+\. A 3\.00 .* eus \d+\. A 3\.50 ", words(browser.get(page)))


def test_a_restore_brings_back_ratings_speech_and_links_but_no_other_tests_links(trial):
    ana = visitors(trial)[0].begin().rate(most=3, score={300: 2, 900: 5}.get)
    before, backup = results.report_of(trial), backups.make_backup()
    ListeningTest.objects.all().delete()
    for run in Run.objects.all():
        shutil.rmtree(run.system.folder)

    backups.restore(backup)

    assert (before.ratings, results.report_of(trial)) == (3, before)
    assert "Clip 4 of 4" in words(ana.look())
    assert ana.fetch().status_code == 200

    # As another home's backup would bring, with the same numbers for its listeners.
    ListeningTest.objects.update(created_at=trial.created_at - timedelta(days=1))
    assert (ana.fetch().status_code, ana.look().status_code) == (404, 404)


def test_another_archives_removal_list_takes_sentences_and_the_check_sees_any_left(
    systems, owner, tmp_path
):
    trial = organising.start_test(owner, "Voices", [one.pk for one in systems], sentences=6)
    gone = trial.stimuli.first()

    (tmp_path / "list.txt").write_text(write_list([opaque_id(gone.prompt_id)]))
    erasing.apply_list(tmp_path / "list.txt")
    assert (trial.stimuli.count(), list(faults())) == (2 * (6 - 2), [])

    gone.utterance = None
    gone.save()
    assert list(faults()) == [f"Listening test {trial.pk} has sentences that were removed."]
