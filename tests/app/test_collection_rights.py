import json
from datetime import date, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from corpus import builds
from corpus.gates import Role, with_bar
from corpus.models import Collection, Hold, Recording, Removal, Rights, RightsChange, Shard
from corpus.pipeline.errors import Refusal
from corpus.pipeline.licences import Purpose
from corpus.removal import holds
from corpus.stages import publish
from tests.builders.archive import LINES, column, snapshot
from tests.builders.licences import FORBIDDING, OPEN, PROSE
from tests.builders.releasing import BOTH, PERMISSION, give, member, outcomes

LATER = date(2999, 1, 1)
ND = "CC BY-NC-ND 4.0"
EMPTY = {"access": "", "licence": "", "embargo_until": None, "withheld": [], "permitted_by": ""}
EMPTY |= {"may_redistribute": False, "may_train": False, "may_synthesise": False}

# A recording's own access and licence, its collection's rights, and the bar.
CASES = [
    ("unknown", "", {"access": "open", "licence": "CC BY"}, ""),
    ("unknown", "", {"access": "open"}, "no_licence"),
    ("unknown", "", {"licence": "CC BY"}, "no_access"),
    ("closed", "CC0", {"access": "open"} | BOTH, "closed"),
    ("unmapped", "CC0", {"access": "open"}, "access_unmapped"),
    ("open", "CC0", {"access": "Subscriber"}, "closed"),
    ("open", "CC0", {"embargo_until": LATER}, "embargoed"),
    ("open", "CC0", {"embargo_until": date(2001, 1, 1)}, ""),
    ("open", "CC0", {"withheld": ["ceremonial", "Narrative"]}, "withheld_domain"),
    ("open", "CC0", {"withheld": ["Ceremonial"]}, ""),
    ("open", "", BOTH, ""),
    ("open", "", PERMISSION | {"may_redistribute": True}, "no_permission"),
    ("open", "CC0", {"licence": ND}, "licence_forbids"),
    ("open", "CC0", {"licence": "ask the council"}, "licence_forbids"),
    ("open", "", {"licence": "ask the council"} | BOTH, ""),
    ("open", "All rights reserved", {"licence": "CC0"}, "licence_forbids"),
    ("open", ND, BOTH, "licence_forbids"),
    ("open", ND, {"licence": ND} | BOTH, ""),
]


def bar(purpose=Purpose.RELEASE):
    return with_bar(Recording.objects.all(), purpose).get().bar


def test_rights_fill_what_is_empty_and_the_stricter_wins_with_no_build(archive, build):
    archive.session("river/frog")
    archive.sheet({"file": "river/frog.wav", "genre": "story"})
    build()

    for access, licence, rights, expected in CASES:
        give("river", **EMPTY | {"notices": "between cases"})
        Recording.objects.update(access=access, licence=licence)
        give("river", **rights | {"notices": ""})

        assert (bar(), outcomes()) == (expected, {expected or "ready"}), (access, licence, rights)


def test_a_licence_in_the_metadata_that_forbids_a_corpus_keeps_a_recording_out(archive, build):
    archive.session("frog")
    assert (build(licence="cc-by-nd").state, outcomes()) == ("empty", {"licence_forbids"})

    for text in (*OPEN, *PROSE, *FORBIDDING):
        Recording.objects.update(licence=text)
        assert bar() == ("licence_forbids" if text in FORBIDDING else ""), text


def test_synthesis_needs_its_own_permission_and_private_use_stops_at_a_hold(archive, build):
    archive.session("river/frog")
    build()
    assert bar(Purpose.RELEASE | Purpose.SYNTHESIS) == "no_synthesis"

    give("river", access="closed", embargo_until=LATER)
    assert (bar(Purpose.PRIVATE), bar(Purpose.PRIVATE | Purpose.SYNTHESIS)) == ("", "no_synthesis")

    give("river", may_synthesise=True, **PERMISSION)
    assert bar(Purpose.PRIVATE | Purpose.SYNTHESIS) == ""

    holds.place(Hold(collection=Collection.objects.get()), is_confirmed=True)
    assert bar(Purpose.PRIVATE) == "on_hold"


def test_an_embargo_ends_after_its_last_day(archive, build, out):
    archive.session("river/frog")
    build()
    give("river", embargo_until=timezone.localdate())
    assert (build().state, snapshot(out)) == ("empty", {})

    Rights.objects.update(embargo_until=timezone.localdate() - timedelta(days=1))
    assert (build().state, outcomes()) == ("released", {"ready"})


def test_terms_travel_with_clips_and_into_the_card(archive, build, out, settings):
    settings.PUBLIC_URL = "https://archive.example.org/"
    archive.session("river/frog")
    build()
    given = {"permanent_id": "hdl:1/2", "steward": "River Trust", "licence": "CC BY-NC 4.0"}
    give("river", access="user", notices="TK Seasonal\n<b>", citation="Trust 2020", **given | BOTH)
    build()

    assert {name: set(column(out, name)) for name in given} == {k: {v} for k, v in given.items()}
    assert set(column(out, "access")) == {"user"}
    card = (out / "README.md").read_text(encoding="utf-8")
    assert "> TK Seasonal\n>\n> \\<b\\>" in card
    assert "- Trust 2020" in card
    assert "redistribution, training (2020-01-31)" in card
    assert "<https://archive.example.org/removal/list.txt>" in card
    assert not any(b"The council" in content for content in snapshot(out).values())


def test_rights_that_change_during_a_build_are_in_its_release(archive, start, work, out):
    archive.session("river/frog")
    archive.session("hills/dog")
    start()
    work(until="publish")
    give("river", embargo_until=LATER)
    give("hills", licence="CC BY 4.0")
    work()

    assert set(zip(column(out, "source"), column(out, "licence"), strict=True)) == {
        ("hills/dog.wav", "CC BY 4.0")
    }


def test_a_hold_placed_while_the_folder_is_written_stops_the_release(archive, start, work, out):
    archive.session("river/frog")
    started = start()
    commit = publish.publish(claimed(work(until="publish")))

    holds.place(Hold(collection=Collection.objects.get()), is_confirmed=True)
    started.jobs.update(state="done")
    commit()
    work()

    assert (started.archive.releases.count(), snapshot(out)) == (0, {})


def claimed(job):
    job.state = "running"
    job.save()
    return job


def test_a_folder_whose_shards_a_removal_took_is_cleared(archive, build, out):
    archive.session("frog")
    build()
    Shard.objects.all().delete()
    Removal.objects.create(key="k", made_at=timezone.now(), finished_at=timezone.now(), receipt={})

    assert ("cleared" in build(licence="").message, snapshot(out)) == (True, {})


def test_rights_follow_a_collection_that_is_renamed(archive, build):
    archive.session("river/frog")
    build(licence="")
    give("river", embargo_until=LATER, **BOTH)

    (archive / "river").rename(archive / "stream")
    assert (build(licence="").state, outcomes()) == ("empty", {"embargoed"})

    give("stream", embargo_until=None)
    assert build(licence="").state == "released"


def test_a_copy_in_another_archive_takes_restrictions_and_no_permission(archive, build):
    archive.session("river/frog")
    build()
    give("river", access="closed", **BOTH)

    copy = build(folder=archive / "river")

    rights = Rights.objects.get(collection__archive=copy.archive)
    assert (copy.state, rights.access, rights.may_train) == ("empty", "closed", False)


def test_a_steward_sets_rights_on_the_page_and_each_change_is_logged(archive, build, client):
    archive.session("river/frog")
    build()
    address = reverse("rights", args=[Collection.objects.get().pk])
    form = {"licence": " CC  BY 4.0 ", "embargo_until": "2999-01-01", "seen": "0"}

    client.force_login(member("reviewer", river=Role.REVIEWER))
    assert (client.get(address).status_code, client.post(address, form).status_code) == (200, 403)

    client.force_login(member("keeper", river=Role.STEWARD))
    assert b"year-month-day" in client.post(address, form | {"embargo_until": "1/2/2999"}).content
    assert b"who gave it" in client.post(address, form | {"may_train": "on"}).content
    assert b"Under an embargo" in client.post(address, form, follow=True).content
    assert b"meanwhile" in client.post(address, {"seen": "0"}).content

    assert list(RightsChange.objects.order_by("pk").values_list("author__username", "after")) == [
        ("keeper", "CC BY 4.0"),
        ("keeper", "2999-01-01"),
    ]
    assert builds.unbuilt_decisions(Collection.objects.get().archive) == 2
    with pytest.raises(Refusal, match="Open, User or Closed"):
        give("river", access="maybe")


def test_a_steward_previews_and_picks_the_rules_for_normalised_text(archive, build, client, out):
    archive.session("river/frog", {"tx@S1": [(500, 2100, "Ngá [01.17]\nlédi bána"), *LINES[1:]]})
    build()
    assert column(out, "text_normalised")[0] == "Ngá lédi bána"

    address = reverse("normalising", args=[Collection.objects.get().pk])
    client.force_login(member("keeper", river=Role.STEWARD))
    assert "ngá [01.17] lédi bána" in client.get(f"{address}?try&rule=lower_case").text
    client.post(address, {"rule": ["lower_case", "time_stamps"]})
    build()

    assert column(out, "text_normalised")[0] == "ngá lédi bána"
    assert column(out, "text")[0] == "Ngá [01.17]\nlédi bána"
    [terms] = json.loads((out / "manifest.json").read_bytes())["collections"]
    assert terms["text_rules"] == ["time_stamps", "lower_case"]
