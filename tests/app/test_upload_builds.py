"""Uploads in builds and in removals."""

import io

import numpy as np
import pytest
import soundfile

from corpus import backups, builds, integrity
from corpus.models import AnnotationFile, Collection, Decision, Hold, Recording, Segment, SourceFile
from corpus.removal import unfinished
from corpus.removal.upholding import uphold
from corpus.uploads import deposits
from review.decisions import choose_pairing
from tests.builders.archive import LINES, RATE, RIGHTS, ArchiveFolder, column, released
from tests.builders.sound import speech, tone, write_sound
from tests.builders.uploads import Sender
from tests.system.test_erasure import HERTZ, traces

SECRET = [LINES[0], (2600, 4400, "wa zqxwvuplanted ó mbóa"), LINES[2]]
TEXTGRID = (
    '"ooTextFile" "TextGrid" 0 8 <exists> 2 "IntervalTier" "notes" 0 8 2 '
    '0 2 "kept ""so""" 3 4 "zqxwvu" "TextTier" "marks" 0 8 1 3.5 "zqxwvu"'
)


@pytest.fixture
def laptop(tmp_path):
    return ArchiveFolder(tmp_path / "laptop")


@pytest.fixture
def committing(django_capture_on_commit_callbacks):
    return lambda: django_capture_on_commit_callbacks(execute=True)


@pytest.fixture
def sender(archive, build, owner):
    archive.session("congo/frog")
    archive.session("other/sacred", {"tx": [(500, 2000, "okoo wé tsá ya")]}, seconds=5)
    archive.sheet({"file": "other/sacred.wav", "access": "closed"})
    build()
    collection = Collection.objects.get(name="congo")
    deposits.set_defaults(collection, RIGHTS)
    return Sender(owner, collection)


@pytest.fixture
def planted(sender, laptop, build):
    """The tone is in the second line only. There are earlier versions and unfinished uploads."""
    sound = speech(12, 1, RATE)
    sound[int(2.8 * RATE) : int(4.2 * RATE)] += tone(1.4, HERTZ, 0.2, RATE)[: int(1.4 * RATE)]
    for scale, speaker in ((0.9, "S0"), (1, "S1")):
        write_sound(laptop / "day/secret.mp3", scale * sound, RATE, subtype=None)
        laptop.transcript("day/secret.eaf", {f"tx@{speaker}": SECRET}, media="secret.mp3")
        (laptop / "day/secret.TextGrid").write_text(TEXTGRID)
        sender.send_folder(laptop)
    build()

    sender.patch(sender.begin("day/secret.eaf", 99)["Location"], 0, b"zqxwvu")
    return Recording.objects.get(file__path__endswith="secret.mp3")


def remove(recording, owner, work, **stretch):
    hold = Hold(collection=recording.session.collection, recording=recording, **stretch)
    uphold([hold], "They asked", owner)
    work()
    unfinished.clear(unfinished.BACKUPS)  # they are renewed after a commit, and a test makes none


def is_heard(path):
    samples, rate = soundfile.read(io.BytesIO(path.read_bytes()))
    return abs(samples @ np.exp(2j * np.pi * HERTZ * np.arange(len(samples)) / rate)) > 200


def sounds_in(home):
    files = (path for path in (home / "uploads").rglob("*") if path.is_file())
    return [path for path in files if path.suffix in (".mp3", ".flac")]


def test_uploads_are_released_with_their_collection_and_leave_the_archive_alone(
    sender, laptop, archive, build, out
):
    before = archive.snapshot()
    laptop.session("day/new", {"tx": LINES[:2]}, seconds=6)
    sender.send_folder(laptop)
    build()

    new = f"{sender.collection.deposit.prefix}/day/new.wav"
    assert column(out, "source") == [new] * 2 + ["congo/frog.wav"] * 3
    assert set(column(out, "collection")) == {"congo"}
    assert archive.snapshot() == before
    assert [faults for _, faults in integrity.examine() if faults] == []


def test_the_archives_own_flags_open_no_upload(sender, laptop, build, out):
    deposits.set_defaults(sender.collection, {"language": "mdw"})
    laptop.session("new", seconds=7)
    sender.send_folder(laptop)
    build()

    assert set(column(out, "source")) == {"congo/frog.wav"}


def test_a_new_collection_needs_no_folder(owner, laptop, work):
    collection = deposits.new_collection("Field trip", None)
    deposits.set_defaults(collection, RIGHTS)
    laptop.session("new")
    sender = Sender(owner, collection)
    sender.send_folder(laptop)

    assert sender.client.post(f"/add/{collection.pk}/", {"build": ""}).url == "/releases/"
    work()
    assert builds.Build.objects.get().state == "released"
    assert Segment.objects.filter(recording__session__collection=collection).count() == 3


def test_an_upload_pairs_with_what_its_collection_has_in_the_archive(
    sender, laptop, archive, build, out
):
    archive.sound("congo/heard.wav", seconds=7)
    archive.transcript("congo/written.eaf", {"tx": LINES[:1]})
    build()
    laptop.transcript("heard.eaf", {"tx": LINES[1:]})
    laptop.sound("written.wav", seconds=4)
    sender.send_folder(laptop)
    build()

    sources = [source.rpartition("/")[2] for source in column(out, "source")]
    assert sources == ["written.wav", *["frog.wav"] * 3, *["heard.wav"] * 2]


def test_nothing_in_an_upload_reaches_another_collection(sender, laptop, archive, build, out):
    def others():
        rows = Recording.objects.filter(session__collection__name="other")
        return list(rows.values("pk", "fields", "access", "inputs", "annotation_files"))

    before = others()
    laptop.session("other/planted", seconds=7)
    laptop.transcript("other/sacred.eaf", {"tx": LINES[:1]}, media="../../other/sacred.wav")
    laptop.sheet(
        {"file": "other/planted.wav", "collection": "other", "session": "sacred"},
        {"file": "../other/sacred.wav", "collection": "congo", "access": "open", "language": "eus"},
        {"file": str(archive / "other/sacred.wav"), "collection": "congo", "access": "open"},
    )
    sender.send_folder(laptop)
    twin = sender.send("twin.wav", (archive / "other/sacred.wav").read_bytes())
    build()

    assert twin == "Tiercel has this very recording already."
    assert others() == before
    planted = Recording.objects.get(file__path__endswith="planted.wav")
    assert planted.session.collection == sender.collection
    assert "other/sacred.wav" not in column(out, "source")


def test_an_upload_never_inherits_another_collections_lost_recording(
    sender, laptop, archive, build
):
    lost = Recording.objects.get(file__path="other/sacred.wav")
    (archive / "other/sacred.wav").unlink()
    laptop.sound("sacred.wav", seconds=5)
    sender.send_folder(laptop)
    build()

    lost.refresh_from_db()
    assert (lost.exclusion, lost.session.collection.name) == ("gone", "other")


def test_a_removed_recording_leaves_the_uploads_and_cannot_come_back(
    planted, sender, laptop, owner, work, build, home, out
):
    assert [is_heard(path) for path in sounds_in(home)] == [True, True]
    remove(planted, owner, work)
    assert (traces(home), sounds_in(home)) == (set(), [])

    original = (laptop / "day/secret.mp3").read_bytes()
    assert "removed on request" in sender.send("day/secret.mp3", original)
    assert "removed on request" in sender.send("renamed.mp3", original)

    again = write_sound(laptop / "again.flac", soundfile.read(io.BytesIO(original))[0], RATE)
    lone = laptop.transcript("lone.eaf", {"tx@S1": SECRET}, media="elsewhere.wav")
    assert [sender.send(one.name, one.read_bytes()) for one in (again, lone)] == ["added"] * 2
    build()
    assert (traces(home, out), sounds_in(home)) == (set(), [])
    assert set(column(out, "source")) == {"congo/frog.wav"}


@pytest.mark.parametrize(("end_ms", "kept"), [(4400, [0, 2]), (12_000, [0])])
def test_a_removed_stretch_leaves_the_rest_with_its_decisions(
    planted, sender, laptop, owner, work, build, home, out, end_ms, kept, committing
):
    first = planted.segments.order_by("start_ms").first()
    Decision.objects.create(
        archive=planted.archive,
        author=owner,
        kind=Decision.Kind.SEGMENT,
        subject=planted.key,
        start_ms=first.start_ms,
        end_ms=first.end_ms,
        digest=first.digest,
        verdict="reject",
    )
    before = soundfile.read(laptop / "day/secret.mp3")[0]
    remove(planted, owner, work, start_ms=2600, end_ms=end_ms)

    [rewritten] = sounds_in(home)
    after = soundfile.read(io.BytesIO(rewritten.read_bytes()))[0]
    assert (traces(home), is_heard(rewritten)) == (set(), False)
    assert np.allclose(after[: 2 * RATE], before[: 2 * RATE], atol=1e-3)
    assert '"kept ""so"""' in rewritten.with_suffix(".TextGrid").read_text()
    assert SourceFile.objects.get(pk=planted.file_id).unchanged_path() == rewritten

    edited = laptop.transcript("day/secret.eaf", {"tx@S1": SECRET, "x": []}, media="secret.mp3")
    assert sender.send("day/secret.eaf", edited.read_bytes()) == "replaced"
    tainted = backups.make_backup()
    with committing():
        build()

    assert (traces(home, out), tainted.exists()) == (set(), False)
    texts = [row["text"] for row in released(out) if row["source"].endswith("secret.mp3")]
    assert texts == [LINES[line][2] for line in kept[1:]]
    assert planted.segments.order_by("start_ms").first().reason == "rejected"
    assert planted.segments.count() == len(kept)


def test_deleting_only_a_namesake_renews_the_backups(planted, owner, work, build, committing):
    remove(planted, owner, work)
    untouched = backups.make_backup()
    with committing():
        build()
    assert untouched.exists()

    namesake = planted.file.place.with_suffix(".txt")
    namesake.write_text("zqxwvu")
    tainted = backups.make_backup()
    with committing():
        build()

    assert (namesake.exists(), tainted.exists()) == (False, False)


@pytest.mark.parametrize("media", ["talk.wav", "unknown.wav"])
def test_an_uploaded_transcript_that_was_just_given_another_recording_is_not_deleted(
    sender, laptop, build, owner, work, action, media
):
    write_sound(laptop / "talk.wav", speech(9, 4, RATE), RATE)
    laptop.transcript("talk.eaf", {"tx@S1": SECRET}, media=media)
    sender.send_folder(laptop)
    build()
    annotated = AnnotationFile.objects.get(file__path__endswith="talk.eaf")
    if media == "unknown.wav":
        choose_pairing(action, annotated, None)
        build()
    choose_pairing(action, annotated, Recording.objects.get(file__path="congo/frog.wav"))

    remove(Recording.objects.get(file__path__endswith="talk.wav"), owner, work)

    assert annotated.file.place.exists()
