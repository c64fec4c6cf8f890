"""Reviewers lose sight of what is removed at once, before any job or build has run."""

import pytest

from corpus.models import AnnotationFile, Collection, Recording, Tier
from corpus.removal import upholding
from corpus.removal.naming import Named
from tests.builders.api import Caller
from tests.builders.archive import EVEN_LINES, RATE
from tests.builders.requests import signed_in
from tests.builders.sound import speech, write_sound


@pytest.fixture
def admin(archive, build, owner):
    """`short` is overrun by its transcript, which is really about `secret`."""
    archive.session("short", {"tx@S1": [(500, 7000, "zúzu kwáxo wa bána")]}, seconds=4)
    write_sound(archive / "secret.wav", speech(8, 1, RATE), RATE)
    archive.transcript("notes.eaf", {"tx": EVEN_LINES}, media="none.wav")
    build()
    return Caller(owner)


def remove(path, owner):
    upholding.uphold(Named(recording=path).holds(), "They asked", owner)


def pairing_of(path):
    return f"pairings/{AnnotationFile.objects.get(file__path=path).pk}"


def key_of(path):
    return Recording.objects.get(file__path=path).key


def test_a_removed_recording_is_not_offered_for_pairing(admin, owner):
    item, browser = pairing_of("short.eaf"), signed_in(owner)
    assert b"secret.wav" in browser.get(f"/review/{item}/?q=sec").content

    remove("secret.wav", owner)

    assert b"secret.wav" not in browser.get(f"/review/{item}/?q=sec").content
    assert admin.get(f"/review/{item}/", q="sec")["evidence"]["candidates"] == []
    assert admin.answer(item, recording=key_of("secret.wav")).status_code == 404


def test_a_removed_recordings_transcript_and_tiers_leave_the_queues(admin, owner):
    tier = Tier.objects.get(annotation_file__file__path="short.eaf")

    remove("short.wav", owner)

    assert [row["path"] for row in admin.rows("/queues/pairings/")] == ["notes.eaf"]
    assert admin.get("/queues/")["waiting"]["pairings"] == 0
    for item in (pairing_of("short.eaf"), f"tiers/{tier.pk}"):
        assert signed_in(owner).get(f"/review/{item}/").status_code == 404


def test_an_opinion_no_longer_names_a_removed_recording(admin, owner):
    item = pairing_of("notes.eaf")
    Collection.objects.update(double_review=True)
    admin.answer(item, recording=key_of("secret.wav"))

    remove("secret.wav", owner)

    assert [one["text"] for one in admin.get(f"/review/{item}/")["history"]] == [
        "Removed on request"
    ]
    assert admin.rows("/first-opinions/") == []


def test_a_transcript_goes_with_the_recording_that_was_chosen_for_it_since_the_build(admin, owner):
    annotated = AnnotationFile.objects.get(file__path="short.eaf")
    admin.answer(pairing_of("short.eaf"), recording=key_of("secret.wav"))

    remove("secret.wav", owner)

    for path in (f"review/{pairing_of('short.eaf')}/", f"transcripts/{annotated.pk}/corrected.eaf"):
        assert "zúzu".encode() not in admin.call("GET", f"/{path}").getvalue()
