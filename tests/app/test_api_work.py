"""Reviewing, releasing and removing, with nothing but the API."""

import io
import tarfile

import pytest
from django.test import Client

from corpus.gates import Role
from corpus.models import Decision, Segment
from tests.builders.api import Caller, problem
from tests.builders.archive import EVEN_LINES, LINES, column


@pytest.fixture
def admin(owner):
    return Caller(owner)


@pytest.fixture
def silent(archive, build):
    """Two segments in the queue."""
    archive.session("hidden/frog", {"tx@Marie Ondongo": LINES}, silent=(0, 4600))
    return build()


def take(caller, queue="segments", **body):
    return caller.send("POST", f"/queues/{queue}/next/", body)["item"]


def first_id(caller, name):
    return caller.rows(f"/{name}/")[0]["id"]


def test_an_accepted_tier_and_a_correction_reach_the_next_release(archive, build, work, out, admin):
    archive.session("doubt", {"tx": EVEN_LINES})
    archive_id = build().archive_id

    assert problem(admin.answer(take(admin, "tiers"), verdict="accept", tiers=["xt"]))[0] == 409
    assert admin.answer(take(admin, "tiers"), verdict="accept").json() == {"message": "Accepted tx"}
    correction = {"recording_ids": "all", "values": {"licence": "CC BY 4.0"}}
    assert problem(admin.call("POST", "/metadata/", correction, language="")) == (400, "invalid")
    assert admin.send("POST", "/metadata/", correction, q="doubt") == {"recordings": 1}

    started = admin.send("POST", f"/archives/{archive_id}/builds/")
    assert admin.send("POST", f"/builds/{started['id']}/pause/")["is_paused"]
    admin.send("POST", f"/builds/{started['id']}/resume/")
    work()

    ended = admin.get(f"/builds/{started['id']}/")
    release = admin.get(f"/releases/{ended['release_id']}/")
    assert release["clips"] == len(column(out, "licence")) > 0
    assert [terms["licence"] for terms in release["terms"]] == ["CC BY 4.0"]


def test_items_are_handed_to_one_person_and_a_late_answer_is_stale(silent):
    ana, ben = (Caller.with_role(name, Role.REVIEWER) for name in ("ana", "ben"))
    item, other = take(ana), take(ben)
    seen = ben.get(f"/review/{item}/")["seen"]
    answer = (f"/review/{item}/answer/", {"seen": seen, "verdict": "reject", "key": "once"})
    assert None not in (item, other) and item != other

    assert [ana.call("POST", *answer).status_code for _ in range(2)] == [200, 200]
    assert (problem(ben.call("POST", *answer)), Decision.standing().count()) == ((409, "stale"), 1)

    assert ana.send("POST", "/review/undo/") == {"item": item, "summary": "Rejected"}
    ana.send("POST", f"/review/{item}/ask/", {"comment": "Is this speech?"})
    assert (take(ana), take(ana, afresh=True)) == (None, item)
    assert [one["text"] for one in ben.rows("/questions/")] == ["Is this speech?"]


def test_a_segment_is_split_and_a_name_in_it_needs_insisting(silent, admin):
    item = take(admin)
    opened = admin.get(f"/review/{item}/")
    speaker = opened["evidence"]["segment"]["speaker"]
    parts = [
        {"start_ms": 500, "end_ms": 1200.0, "text": "ngá lédi", "speaker": speaker},
        {"start_ms": 1200, "end_ms": 2100, "text": "wa Ondongo", "speaker": speaker},
    ]

    assert problem(admin.answer(item, verdict="accept", parts=parts)) == (409, "names_person")
    assert admin.answer(item, verdict="accept", parts=parts, may_name=True).status_code == 200

    texts = [one["text"] for one in admin.rows("/segments/", checked="yes", outcome="ready")]
    late = admin.call("POST", f"/review/{item}/answer/", {"seen": "", "verdict": "reject"})
    assert (texts, problem(late)) == (["ngá lédi", "wa Ondongo"], (409, "stale"))


def test_under_double_review_a_steward_settles_a_disagreement(silent, admin):
    ana, ben = (Caller.with_role(name, Role.REVIEWER) for name in ("ana", "ben"))
    collection, item = f"/collections/{first_id(ana, 'collections')}/", take(ana)
    admin.send("PUT", f"{collection}double-review/", {"is_on": True})

    ana.answer(item, verdict="accept")
    assert ben.get(f"/review/{item}/")["history"] == []
    ben.answer(item, verdict="reject")
    assert problem(ana.answer(item, verdict="reject")) == (409, "refused")
    assert [one["first_summary"] for one in ben.rows("/disagreements/")] == ["Accepted"]
    assert not Decision.objects.exists()

    admin.answer(item, verdict="reject")
    assert Decision.objects.get().verdict == "reject"
    assert admin.get(collection)["agreement"]["total"] == 1


def test_an_audit_hides_the_machines_verdict_and_counts_the_answer(silent, admin):
    audits = f"/collections/{first_id(admin, 'collections')}/audits/"
    audit = admin.send("POST", audits, {"queue": "segments", "size": 1})
    item = take(admin, audit_id=audit["id"])

    assert admin.get(f"/review/{item}/", audit="yes")["evidence"]["machine"] is None
    admin.answer(item, verdict="reject", is_for_audit=True)

    [found] = admin.rows(audits)
    assert (found["accepts"]["hits"], found["accepts"]["total"], found["wrong"]) == (0, 1, [item])


def test_a_found_line_is_sent_to_review_and_an_invitation_gives_its_role(silent, admin):
    [line] = admin.rows("/segments/", q="bisi")
    sent = admin.send("POST", "/segments/send-to-review/", {"segment_ids": [line["id"]]})
    assert sent == {"sent": 1}
    assert line["item"] in [one["item"] for one in admin.rows("/queues/segments/")]

    collection = f"/collections/{first_id(admin, 'collections')}/"
    link = admin.send("POST", f"{collection}invitations/", {"role": "steward"})["link"]
    password = "seven herons at dusk"
    Client().post(link, {"username": "ana", "password1": password, "password2": password})
    [grant] = admin.rows(f"{collection}roles/")
    assert (grant["user"], grant["role"]) == ("ana", "steward")


def test_a_release_downloads_until_its_collection_is_closed(silent, admin):
    release = f"/releases/{silent.release_id}/"
    ticket = admin.send("POST", f"{release}downloads/", {"terms": "accepted"})
    address = ticket["addresses"]["parquet"]
    with tarfile.open(fileobj=io.BytesIO(Client().get(address).getvalue())) as tar:
        assert "release-1-parquet/manifest.json" in tar.getnames()

    rights = f"/collections/{first_id(admin, 'collections')}/rights/"
    assert admin.send("PATCH", rights, {"access": "closed", "seen": 0})["access"] == "closed"

    assert problem(admin.call("PATCH", rights, {"access": "open", "seen": 0})) == (409, "stale")
    assert (admin.get(release)["bars"], Client().get(address).status_code) == (["closed"], 403)


def test_a_request_is_entered_scoped_previewed_and_upheld(silent, work):
    steward = Caller.with_role("ana", Role.STEWARD)
    entered = steward.send("POST", "/requests/", {"description": "The end of the frog story"})
    request = f"/requests/{entered['id']}/"
    scope = steward.rows("/scopes/", q="frog.wav")[0]["scope"]

    steward.send("POST", f"{request}holds/", {"scope": scope, "start_ms": 4800})
    assert problem(steward.call("POST", f"{request}uphold/", {"previewed": ""})) == (409, "refused")
    preview = steward.get(f"{request}preview/")
    removal = steward.send("POST", f"{request}uphold/", {"previewed": preview["previewed"]})
    work()

    assert preview["recordings"][0]["spans"] == [[4800, 8000]]
    assert (steward.get(request)["state"], steward.rows("/segments/", q="bisi")) == ("upheld", [])
    assert steward.get(f"/removals/{removal['id']}/")["finished_at"]
    assert Client().get(entered["link"]).status_code == 200
    assert Segment.objects.filter(words__text__contains="ngá").exists()
