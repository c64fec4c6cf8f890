"""Receiving files by tus, and adding folders under the roots."""

import hashlib
import ntpath
import posixpath
import shutil
import unicodedata

import pytest
from django.test import Client
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from api.tokens import make_token
from corpus.gates import Role
from corpus.models import Archive, Grant, SourceFile, Upload, User
from corpus.pipeline.errors import BadFile, Refusal
from corpus.pipeline.upload_paths import checked_path
from corpus.uploads import deposits, placing, receiving
from tests.builders.archive import RIGHTS, snapshot
from tests.builders.uploads import TUS, Sender


@pytest.fixture
def sender():
    collection = deposits.new_collection("congo", None)
    steward = User.objects.create(username="steward")
    Grant.objects.create(user=steward, collection=collection, role=Role.STEWARD)
    return Sender(steward, collection)


def stored(sender):
    return snapshot(sender.collection.deposit.folder)


def test_an_upload_goes_on_from_its_last_good_piece(sender):
    address = sender.begin("day 1/frog.wav", 10)["Location"]
    assert sender.patch(address, 0, b"0123")["Upload-Offset"] == "4"

    assert sender.patch(address, 4, b"4X6", hashed=b"456").status_code == 460
    assert sender.patch(address, 2, b"23").status_code == 409
    assert sender.patch(address, 4, b"456789+").status_code == 413
    state = sender.head(address)
    assert (state["Upload-Offset"], state["Upload-Length"]) == ("4", "10")
    assert (state["Cache-Control"], stored(sender)) == ("no-store", {})

    assert sender.patch(address, 4, b"456789")["Tiercel-Outcome"] == "added"
    assert stored(sender) == {"day 1/frog.wav": b"0123456789"}
    assert sender.head(address)["Upload-Offset"] == "10"


def test_it_keeps_to_the_protocol(sender):
    address, client = sender.begin("frog.wav", 4)["Location"], sender.client
    offered = client.options(address)
    assert offered["Tus-Extension"] == "creation,expiration,checksum,termination"

    old = client.head(address, headers={"Tus-Resumable": "0.2.2"})
    assert (old.status_code, old["Tus-Version"]) == (412, "1.0.0")
    assert client.patch(address, b"01", "audio/wav", headers=TUS).status_code == 415
    assert sender.patch(address, 0, b"01", **{"Upload-Checksum": "crc AAAA"}).status_code == 400
    assert sender.patch(address, -1, b"01").status_code == 400

    overridden = client.post(address, headers=TUS | {"X-HTTP-Method-Override": "DELETE"})
    assert (overridden.status_code, sender.head(address).status_code) == (204, 404)


def test_a_whole_file_is_checked_against_the_hash_that_was_announced(sender):
    sha256 = hashlib.sha256(b"good").hexdigest()
    for data, status, files in ((b"evil", 460, {}), (b"good", 204, {"frog.wav": b"good"})):
        address = sender.begin("frog.wav", 4, sha256=sha256)["Location"]
        assert (sender.patch(address, 0, data).status_code, stored(sender)) == (status, files)


def test_one_that_was_stopped_before_it_was_in_place_is_put_there(sender, monkeypatch):
    def busy(upload):
        raise placing.Busy("Busy")

    address = sender.begin("frog.wav", 4)["Location"]
    with monkeypatch.context() as patched:
        patched.setattr(placing, "place", busy)
        assert sender.patch(address, 0, b"good").status_code == 423

    assert sender.head(address)["Tiercel-Outcome"] == "added"
    assert stored(sender) == {"frog.wav": b"good"}


def test_a_token_can_upload_unless_it_only_reads_and_a_session_needs_its_csrf_token(sender):
    steward = User.objects.get()
    for name, is_read_only, status in (("a", False, 201), ("b", True, 403)):
        secret = make_token(steward, name, None, is_read_only)
        sender.client = Client(True, headers={"Authorization": f"Bearer {secret}"})
        assert sender.begin("frog.wav", 4).status_code == status

    sender.client = Client(enforce_csrf_checks=True)
    sender.client.force_login(steward)
    assert sender.begin("frog.wav", 4).status_code == 403


def test_only_its_sender_goes_on_with_it_and_only_while_a_steward(sender, owner):
    address = sender.begin("frog.wav", 4)["Location"]
    assert Sender(owner, sender.collection).patch(address, 0, b"evil").status_code == 404

    Grant.objects.update(role=Role.REVIEWER)
    assert sender.patch(address, 0, b"late").status_code == 404


@pytest.mark.parametrize(
    "path",
    [
        *("../a.wav", "a/../../b.wav", "..\\a.wav", "/etc/a.wav", "C:a.wav", "\\\\host\\a.wav"),
        *("a//b.wav", "a./b.wav", "a /b.wav", "a.wav:b.wav", "NUL.wav", "com1 .x/a.wav", ""),
        *("a\0.wav", "a\n.wav", "\u202evaw.wav", ".upload-1/a.wav", "~$a.csv", "__MACOSX/a.wav"),
        *("é" * 101 + ".wav", "a/" * 20 + "a.wav", "a.exe", "a.eaf.001"),
    ],
)
def test_a_path_that_could_stray_or_would_never_be_read_is_refused(sender, path):
    assert sender.begin(path, 4).status_code == 422


@given(st.lists(st.sampled_from([*"./\\: aé~", "..", "e\u0301", "CON"]), max_size=8).map("".join))
def test_a_checked_path_stays_below_its_folder_on_windows_and_posix(given_path):
    try:
        path = checked_path(given_path)
    except Refusal:
        return
    assert posixpath.normpath(posixpath.join("/top", path)) == f"/top/{path}"
    assert ntpath.normpath(ntpath.join("D:\\top", path)) == "D:\\top\\" + path.replace("/", "\\")


def test_names_that_some_system_takes_for_one_never_make_two_files(sender):
    assert sender.send("Día/ngá.eaf", b"1") == "added"
    assert sender.send(unicodedata.normalize("NFD", "Día\\ngá.eaf"), b"1") == "unchanged"
    assert sender.send("DÍA/b.eaf", b"2") == "added"
    assert "“ngá.eaf” already" in sender.send("día/NGÁ.eaf", b"3")
    assert "is not a folder" in sender.send("Día/b.eaf/c.eaf", b"4")
    assert stored(sender) == {"Día/b.eaf": b"2", "Día/ngá.eaf": b"1"}


def test_what_is_replaced_or_withdrawn_can_be_had_back(sender):
    page = f"/add/{sender.collection.pk}/"
    assert [sender.send("a.eaf", data) for data in (b"1", b"2")] == ["added", "replaced"]
    sender.client.post(page, {"withdraw": "../Uploads/README.txt"})
    sender.client.post(page, {"withdraw": "a.eaf"})

    [listed] = sender.client.get(page).context["files"]
    asked = [{"path": "a.eaf", "version": version} for version in listed.versions]
    assert [sender.client.get(f"{page}earlier/", one).getvalue() for one in asked] == [b"1", b"2"]
    assert stored(sender) == {}


def test_limits_and_the_disk_are_respected_before_a_byte_is_sent(sender, monkeypatch):
    assert sender.begin("a.wav", 100 * 2**30 + 1).status_code == 413
    assert sender.begin("a.eaf", 128 * 2**20 + 1).status_code == 413

    usage = shutil.disk_usage(".")._replace(free=receiving.KEPT_FREE_BYTES + 100)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    sizes = (60, 60, 40)
    assert [sender.begin("a.wav", size).status_code for size in sizes] == [201, 507, 201]


def test_an_abandoned_upload_expires_with_its_bytes(sender, home):
    address = sender.begin("frog.wav", 10)["Location"]
    sender.patch(address, 0, b"0123")
    Upload.objects.update(expires_at=timezone.now())

    assert sender.head(address).status_code == 404
    sender.client.get(f"/add/{sender.collection.pk}/")
    assert snapshot(home / "uploads" / "unfinished") == {}


def test_an_admin_adds_a_folder_below_a_root_and_no_other(
    client, owner, archive, settings, work, tmp_path, home
):
    archive.session("deposit/congo/frog")
    (archive / "out").symlink_to(tmp_path)
    client.force_login(owner)
    assert "TIERCEL_ROOTS" in client.get("/add/folder/").text

    settings.ARCHIVE_ROOTS = [archive.path]
    assert client.get("/add/folder/", {"path": archive.path}).context["inside"] == [
        archive / "deposit"
    ]
    for path in (tmp_path, archive / "..", archive / "out", archive / "none", home, "a%00"):
        assert "not a folder under" in client.post(f"/add/folder/?path={path}", RIGHTS).text

    assert client.post(f"/add/folder/?path={archive / 'deposit'}", RIGHTS).status_code == 302
    work(until="publish")
    added = Archive.objects.get()
    assert (added.out, added.defaults, added.recordings.count()) == ("", RIGHTS, 1)


def test_a_link_that_is_swapped_in_after_the_scan_is_not_read(archive, build, tmp_path):
    archive.session("congo/frog")
    build()
    (archive / "congo").rename(tmp_path / "elsewhere")
    (archive / "congo").symlink_to(tmp_path / "elsewhere")

    with pytest.raises(BadFile, match="leads outside"):
        SourceFile.objects.get(path="congo/frog.wav").unchanged_path()
