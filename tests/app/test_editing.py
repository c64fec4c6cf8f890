"""Correcting segments, through the workbench's own form."""

import pytest
from lxml import etree

from corpus import accounting
from corpus.models import AnnotationFile, Decision, Segment, User
from corpus.pipeline.errors import Refusal
from review import desk, editing
from review.queues import SEGMENTS
from tests.builders.archive import LINES, column, released

FIRST, SECOND, THIRD = LINES


@pytest.fixture
def edit(client, owner):
    """Post parts in place of the segment that starts at `start_ms`."""
    client.force_login(owner)

    def edit(start_ms, *lines, merge=False, speaker=None, seen=None, **more):
        segment = SEGMENTS.every().get(start_ms=start_ms)
        form = {
            "seen": seen or desk.seen(SEGMENTS, segment),
            "verdict": "accept",
            "start": [start / 1000 for start, _, _ in lines],
            "end": [end / 1000 for _, end, _ in lines],
            "text": [text for _, _, text in lines],
            "speaker": [speaker or segment.speaker.key] * len(lines),
            "merge": desk.seen(SEGMENTS, editing.following(segment)) if merge else "",
        }
        return client.post(f"/review/{SEGMENTS.item(segment)}/", form | more)

    return edit


def lines_of(out):
    rows = released(out)
    return [(round(row["start"] * 1000), round(row["end"] * 1000), row["text"]) for row in rows]


def download(client):
    response = client.get(f"/transcripts/{AnnotationFile.objects.get().pk}/corrected.eaf")
    return b"".join(response.streaming_content)


def test_a_correction_is_released_and_outlives_an_edit_elsewhere(archive, build, edit, out):
    archive.session("frog")
    build()
    edit(500, (420, 2200, "ngá lédi bána\r\nbá kóló"))

    archive.transcript("frog.eaf", {"tx@S1": [FIRST, SECOND, (5000, 6700, "bísí léwa")]})
    build()

    assert lines_of(out) == [
        (420, 2200, "ngá lédi bána\nbá kóló"),
        SECOND,
        (5000, 6700, "bísí léwa"),
    ]
    assert column(out, "checked") == [True, False, False]
    assert accounting.account_of(accounting.live_tallies()).ready.ms == 1780 + 1800 + 1700


def test_edits_can_be_edited_and_each_undone(archive, build, edit, out, owner):
    archive.session("frog")
    build()
    halves = [(500, 1200, "ngá lédi"), (1200, 2100, "bána bakóló")]
    joined = (1200, 4400, "bána bakóló wa áyéε")

    edit(500, *halves)
    edit(1200, joined, merge=True)
    build()
    assert lines_of(out) == [halves[0], joined, THIRD]

    desk.undo(owner)
    build()
    assert lines_of(out) == [*halves, SECOND, THIRD]

    desk.undo(owner)
    build()
    assert lines_of(out) == LINES
    assert Decision.objects.exclude(undone_at=None).count() == 2


def test_a_translation_follows_a_merge_but_not_a_split(archive, build, edit, out):
    english = zip(LINES, ["we are the old ones", "he came to the village", "we fish"], strict=True)
    archive.session(
        "frog", {"tx": LINES, "translation": [(*line[:2], text) for line, text in english]}
    )
    build()

    edit(500, (500, 4400, "ngá lédi wa áyéε"), merge=True)
    edit(5000, (5000, 5800, "bísí léwa"), (5800, 6700, "sωndω ásí"))
    build()

    assert column(out, "translation") == ["we are the old ones he came to the village", "", ""]


def test_a_segment_can_be_given_to_someone_else(archive, build, edit, out):
    archive.session("frog")
    build()

    edit(2600, SECOND, speaker=editing.SOMEONE_ELSE)
    build()

    one, two, three = column(out, "speaker")
    assert one == three != two


def test_a_correction_whose_source_changes_returns_to_the_queue(archive, build, edit, out):
    archive.session("frog")
    build()
    edit(500, (500, 2100, "mine"))

    archive.transcript("frog.eaf", {"tx@S1": [(500, 2100, "ngá lédi theirs"), SECOND, THIRD]})
    build()

    assert lines_of(out) == [SECOND, THIRD]
    assert Segment.objects.get(start_ms=500).reason == "changed"


def test_the_corrected_file_can_replace_its_source(archive, build, edit, out, client):
    archive.sound("frog.wav", seconds=10)
    source = archive.transcript("frog.eaf", origin=1000)
    build()
    assert download(client) == source.read_bytes()

    edit(1500, (1400, 2200, "ngá <lédi> &"), (2200, 3100, "bána bakóló"))
    build()
    before = released(out)
    source.write_bytes(download(client))
    build()

    texts = [value.text for value in etree.parse(source).iter("ANNOTATION_VALUE")]
    assert texts == ["ngá <lédi> &", "bána bakóló", SECOND[2], THIRD[2]]
    assert released(out) == before
    assert not Segment.objects.exclude(edit=None).exists()


def test_a_stale_save_is_refused_with_both_versions(archive, build, edit):
    archive.session("frog")
    build()
    seen = desk.seen(SEGMENTS, Segment.objects.get(start_ms=500))
    edit(500, (500, 2100, "theirs"))

    refused = edit(500, (500, 2100, "mine"), seen=seen)

    assert refused.status_code == 409
    assert b'dir="auto">mine</dd>' in refused.content
    assert b'dir="auto">theirs</dd>' in refused.content
    assert Decision.objects.count() == 1


def test_a_save_on_a_segment_that_was_moved_shows_both_versions(archive, build, edit, client):
    archive.session("frog")
    build()
    address = f"/review/{SEGMENTS.item(Segment.objects.get(start_ms=500))}/"
    edit(500, (400, 2100, "theirs"))

    refused = client.post(address, {"verdict": "accept", "text": "mine"})

    assert (refused.status_code, b"mine" in refused.content, b"theirs" in refused.content) == (
        409,
        True,
        True,
    )


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([(500, 9000, "ngá")], "outside the recording"),
        ([(900, 800, "ngá")], "end after it starts"),
        ([(500, 2100, " ")], "needs its text"),
        ([(500, 2100, "ng\x07á")], "needs its text"),
        ([(500, 2700, "ngá")], "overlap"),
        ([(500, 1500, "ngá"), (1400, 2100, "lédi")], "overlap"),
    ],
)
def test_a_senseless_edit_is_refused(archive, build, edit, lines, cause):
    archive.session("frog")
    build()

    assert cause in edit(500, *lines).content.decode()
    assert not Decision.objects.exists()


def test_a_participants_name_in_a_correction_needs_a_second_accept(archive, build, edit):
    archive.session("frog", {"tx@Marie Ondongo": LINES})
    build()

    warned = edit(500, (500, 2100, "wa Ondongo"))
    assert (warned.status_code, b'name="may_name"' in warned.content) == (409, True)

    assert edit(500, (500, 2100, "wa Ondongo"), may_name="yes").status_code == 302


def test_editing_one_half_leaves_the_other_rejected(archive, build, edit, out, action):
    archive.session("frog")
    build()
    edit(500, (500, 1200, "ngá lédi"), (1200, 2100, "bána bakóló"))
    editing.decide_segment(action, Segment.objects.get(start_ms=1200), False)

    edit(500, (500, 1200, "ngá lédí"))
    build()

    assert lines_of(out) == [(500, 1200, "ngá lédí"), SECOND, THIRD]
    assert editing.following(SEGMENTS.every().get(start_ms=500)) is None


def test_a_correction_outlives_a_change_to_its_translation(archive, build, edit, out):
    def write(english):
        archive.session(
            "frog", {"tx": LINES, "translation": [(*line[:2], english) for line in LINES]}
        )
        build()

    write("he came to the vilage")
    edit(500, (500, 2100, "mine"))
    write("he came to the village")

    assert (column(out, "text")[0], column(out, "translation")[0]) == (
        "mine",
        "he came to the village",
    )


def test_an_edit_that_the_file_took_in_does_not_overrule_it_later(
    archive, build, edit, out, client
):
    archive.session("frog")
    build()
    edit(500, (500, 2100, "ngá lédi bána"))
    (archive / "frog.eaf").write_bytes(download(client))
    build()

    archive.transcript("frog.eaf")
    build()

    assert lines_of(out) == LINES


def test_history_and_the_guard_on_undo_follow_a_moved_boundary(archive, build, edit, client, owner):
    archive.session("frog")
    build()
    edit(500, (400, 2100, FIRST[2]))
    moved = Segment.objects.get(start_ms=400)
    assert b"Corrected to" in client.get(f"/review/{SEGMENTS.item(moved)}/").content

    with desk.acting(User.objects.create(username="ben"), "Rejected") as action:
        editing.decide_segment(action, moved, False)

    with pytest.raises(Refusal, match="decided on it since"):
        desk.undo(owner)


def test_a_last_line_that_overruns_as_far_as_the_settings_allow_is_corrected_in_place(
    archive, build, edit, client, home
):
    (home / "settings.toml").write_text("[pairing]\nmax_overrun_ms = 500")
    archive.session("frog", {"tx@S1": [FIRST, SECOND, (6500, 8200, THIRD[2])]})
    build()

    edit(6500, (6500, 8000, "bísí léwa"))

    tiers = etree.fromstring(download(client)).findall("TIER")
    assert [[value.text for value in tier.iter("ANNOTATION_VALUE")] for tier in tiers] == [
        [FIRST[2], SECOND[2], "bísí léwa"]
    ]
