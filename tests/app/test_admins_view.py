"""What an admin is told about hours, files, links and folders."""

import pytest
from django.urls import reverse

from corpus import accounting
from corpus.models import Collection, Recording, Release
from corpus.pipeline.reasons import Reason
from corpus.removal import upholding
from corpus.removal.finishing import finish
from corpus.removal.folders import holding_removed_clips
from corpus.removal.naming import Named
from review.corrections import correct_metadata
from tiercel.cli.runners.build_summary import print_summary


@pytest.fixture
def page(client, owner):
    client.force_login(owner)
    return lambda address: client.get(address).content.decode()


def test_what_keeps_a_whole_recording_out_comes_before_its_pauses(archive, build, page):
    archive.session("tales/frog", {"tx": [(500, 2000, "okoo wé tsá ya")]})
    build(licence="")

    recording = Recording.objects.get()
    first, second = accounting.accounts_by_recording([recording.pk])[recording.pk].left_out

    assert (first.reason, first.ms) == (Reason.NO_LICENCE, 1500)
    assert second.ms > first.ms
    assert "No licence" in page("/collections/")


def test_a_common_problem_is_said_once_and_hides_no_other(archive, build, capsys):
    for number in range(42):
        archive.transcript(f"a{number}.eaf", {"tx": [(0, 900, f"ngá {number}")]})
    (archive / "z.eaf").write_text("<broken")

    print_summary(build())

    printed = capsys.readouterr().out
    assert printed.count(accounting.NO_AUDIO) == 1
    assert "Each of these 42" in printed
    assert "  z.eaf: " in printed
    assert "this folder has none" in printed


def test_a_folder_with_nothing_in_it_leaves_the_overview_after_the_next(
    archive, start, work, page, tmp_path
):
    (tmp_path / "holiday").mkdir()
    start(folder=tmp_path / "holiday")
    work()
    assert "holds no recordings" in page("/")

    archive.session("frog")
    start()
    work()
    assert "holiday" not in page("/")


def test_a_release_names_the_recording_of_each_new_decision(archive, build, owner, page):
    archive.session("tales/frog")
    build()
    correct_metadata(owner, Recording.objects.all(), [("genre", "song")])
    build()

    shown = page(reverse("release", args=[Release.objects.latest("pk").pk]))

    assert "tales/frog.wav" in shown.partition("Decisions new in this release")[2]


@pytest.mark.parametrize("address", ["", "https://corpus.example.org"])
def test_an_invitation_says_if_it_opens_on_this_computer_only(
    archive, build, client, page, settings, address
):
    archive.session("tales/frog")
    build()
    settings.PUBLIC_URL = address

    own = reverse("collection", args=[Collection.objects.get().pk])
    answer = client.post(own, {"do": "invite", "role": 1}, follow=True).content.decode()

    assert "Send this link" in answer
    assert ("this computer only" in answer) == (not address)


def test_a_release_folder_is_named_until_it_has_lost_its_removed_clips(archive, build, out, page):
    archive.session("frog")
    archive.session("dog", seconds=9)
    build()
    assert holding_removed_clips() == []

    upholding.uphold(Named(recording="frog.wav").holds(), "Asked", author=None, by_job=False)
    finish()
    assert holding_removed_clips() == [out]
    for address in ("/", reverse("release", args=[Release.objects.get().pk])):
        assert "still holds clips that were removed" in page(address)

    build()
    assert holding_removed_clips() == []


def test_a_recordings_page_starts_a_request_to_remove_it(archive, build, page):
    archive.session("tales/frog")
    build()
    start = reverse("request-aloud") + "?recording=tales/frog.wav"

    assert start in page(reverse("recording", args=[Recording.objects.get().pk]))
    assert 'value="tales/frog.wav"' in page(start)
