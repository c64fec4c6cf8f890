"""`tiercel verify` and `tiercel apply-removals`, on downloaded releases."""

import hashlib
import itertools
import json
import os
import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from filelock import FileLock

from corpus.pipeline.errors import Refusal
from corpus.pipeline.release.card_terms import fingerprint
from corpus.pipeline.release.corrections import Left, shard_without, table_without
from corpus.pipeline.release.folder import manifest_as_written
from corpus.pipeline.release.formats import FORMATS, export
from corpus.pipeline.release.removal_list import opaque_id, read_list, write_list
from corpus.pipeline.release.removing import apply_removals
from corpus.pipeline.release.verifying import verify
from tests.builders.archive import snapshot
from tests.builders.stored_release import Killed, clip, kill_at, store
from tiercel.cli import main

SECRET = clip(2, 3, "secretphrase")
CLOSED = clip(0, 1, "secrettoo", recording="b" * 16, language="abz", collection="secretplace")
STAYING = [[clip(0, 1, "one")], [clip(4, 5, "three"), clip(50, 51, "four")]]
WHOLE = [[*STAYING[0], SECRET], STAYING[1], [CLOSED]]
LISTED = {opaque_id(SECRET.id), opaque_id(CLOSED.id)}

each_format = pytest.mark.parametrize("format", FORMATS)


@pytest.fixture
def download(tmp_path, out):
    return lambda format: export(format, out, *store(tmp_path / "stored", *WHOLE))


def tiercel(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def edit_manifest(out, change):
    manifest = json.loads((out / "manifest.json").read_bytes())
    change(manifest)
    (out / "manifest.json").write_text(json.dumps(manifest))


def contents(folder):
    """All but the checksums of stored shards, which a copy in another format cannot work out."""
    files = snapshot(folder)
    del files["manifest.json"]
    return files | {"README.md": re.sub(rb"fingerprint: `\w+`", b"", files["README.md"])}


def test_an_opaque_id_is_the_start_of_a_sha_256_and_a_list_is_sorted():
    assert opaque_id("abc") == "ba7816bf8f01cfea414140de5dae2223"
    assert write_list(["f" * 32, "0" * 32, "f" * 32]).splitlines()[-2:] == ["0" * 32, "f" * 32]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        write_list([opaque_id(SECRET.id)]),
        f"# é\r\n\r\n  {opaque_id(SECRET.id).upper()}  # why\r\n",
        f'id\r"{SECRET.id}",\r,\r',
        f"audio/a/{SECRET.id}.flac",
        f"s0123456789ab-{SECRET.id}",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "list").write_bytes(text.encode(encoding))

    assert read_list(tmp_path / "list") == {opaque_id(SECRET.id)}


@pytest.mark.parametrize("line", ["<html>", "0" * 31, "1.23457E+31"])
def test_a_line_that_is_no_id_is_refused_by_number(tmp_path, line):
    (tmp_path / "list").write_text(f"{'0' * 32}\n{line}\n")

    with pytest.raises(Refusal, match=r"Line 2 of .* is not a clip's id"):
        read_list(tmp_path / "list")


def test_a_list_whose_download_failed_is_not_taken_for_a_list_of_nothing(tmp_path):
    (tmp_path / "list").touch()

    with pytest.raises(Refusal, match="is empty"):
        read_list(tmp_path / "list")


def test_a_corrected_shard_and_table_are_as_if_they_never_held_the_clip(tmp_path):
    clips = [clip(at, at + 0.01) for at in range(150)]
    shard, table = store(tmp_path / "old", clips)[1].values()
    expected = [path.read_bytes() for path in store(tmp_path / "new", clips[1:])[1].values()]

    assert shard_without(shard, shard, clips[0].id.__eq__) == Left(149, 1490)
    assert table_without(table, table, clips[0].id.__eq__) == 149
    assert [shard.read_bytes(), table.read_bytes()] == expected


@each_format
def test_a_copy_becomes_a_release_that_never_held_the_clips(tmp_path, out, download, format):
    download(format)
    linked = shutil.copytree(out, tmp_path / "linked", copy_function=os.link)
    before = snapshot(linked)
    (out / "notes.txt").write_text("mine")
    (tmp_path / "list").write_text(write_list([*LISTED, "0" * 32]))

    result = tiercel("apply-removals", out, tmp_path / "list")

    assert f"Removed {SECRET.id}\nRemoved {CLOSED.id}\nRemoved 2 clips (0:00:02)." in result.output
    assert result.output.endswith("so not checked:\n  notes.txt\n")
    export(format, tmp_path / "afresh", *store(tmp_path / "stored", *STAYING))
    assert contents(out) == contents(tmp_path / "afresh") | {"notes.txt": b"mine"}
    assert not [path for path, content in snapshot(out).items() if b"secret" in content]
    assert (verify(out), snapshot(linked)) == ([], before)

    corrected = snapshot(out)
    assert "holds none of the clips" in tiercel("apply-removals", out, tmp_path / "list").output
    assert snapshot(out) == corrected


@pytest.mark.parametrize("format", ["parquet", "espnet"])
def test_whenever_it_is_killed_running_it_again_finishes(tmp_path, out, download, format):
    download(format)
    original = shutil.copytree(out, tmp_path / "original")
    apply_removals(out, LISTED)
    expected = snapshot(out)

    for step in itertools.count():
        shutil.rmtree(out)
        shutil.copytree(original, out)
        try:
            with kill_at(step):
                apply_removals(out, LISTED)
        except Killed:
            apply_removals(out, LISTED)
            assert snapshot(out) == expected, step
        else:
            break
    assert step > 8


@pytest.mark.parametrize("format", ["parquet", "flac"])
def test_a_copy_can_lose_every_clip(out, download, format):
    download(format)

    apply_removals(out, {opaque_id(one.id) for shard in WHOLE for one in shard})

    assert (list(snapshot(out)), verify(out)) == (["README.md", "manifest.json"], [])


def test_a_corrected_copy_has_another_fingerprint(out, download):
    download("nemo")
    before = fingerprint(manifest_as_written(out))

    apply_removals(out, {opaque_id(SECRET.id)})

    assert fingerprint(manifest_as_written(out)) != before


@pytest.mark.parametrize(
    "change",
    [
        lambda manifest: manifest.update(settings={"audio": 3}),
        lambda manifest: manifest.update(data_format="os.path"),
        lambda manifest: manifest["collections"][0].update(text_rules=["unknown"]),
        lambda manifest: manifest["shards"][0].update(milliseconds=10**400),
    ],
)
def test_a_manifest_that_makes_no_sense_is_refused(out, download, change):
    download("parquet")
    edit_manifest(out, change)

    with pytest.raises(Refusal, match=r"damaged|later version"):
        apply_removals(out, LISTED)


def test_building_again_brings_back_what_the_stored_release_still_holds(out, download):
    download("espnet")
    whole = snapshot(out)
    apply_removals(out, LISTED)

    download("espnet")

    assert snapshot(out) == whole


def test_part_of_a_release_is_corrected_and_the_rest_is_named(out, download):
    download("parquet")
    (absent,) = out.glob("data/*/abz-train/*")
    absent.unlink()

    outcome = apply_removals(out, LISTED)

    assert outcome.removed == {SECRET.id: 1000}
    assert outcome.missing == [absent.relative_to(out).as_posix()]


def test_a_shard_from_under_a_newer_download_is_a_fault_and_is_deleted(tmp_path, out, download):
    download("parquet")
    export("parquet", tmp_path / "newer", *store(tmp_path / "stored", *STAYING))
    shutil.copytree(tmp_path / "newer", out, dirs_exist_ok=True, copy_function=replacing)

    assert ["left from another release" in fault.what for fault in verify(out)] == [True] * 3
    assert len(apply_removals(out, LISTED).leftovers) == 3
    assert snapshot(out) == snapshot(tmp_path / "newer")


def replacing(source, target):
    Path(target).unlink(missing_ok=True)
    shutil.copy(source, target)


@pytest.mark.parametrize(
    ("format", "pattern"),
    [("parquet", "data/*/mdw*/*"), ("espnet", "audio/a*/*"), ("nemo", "clips/*/*/*")],
)
def test_nothing_is_made_from_a_damaged_file(out, download, format, pattern):
    download(format)
    for path in out.glob(pattern):
        path.write_bytes(path.read_bytes()[:-9])
    before = snapshot(out)

    with pytest.raises(Refusal, match="nothing was changed"):
        apply_removals(out, LISTED)
    assert snapshot(out) == before


@each_format
def test_verify_names_any_file_that_is_changed_or_missing(out, download, format):
    download(format)
    assert tiercel("verify", out).exit_code == 0

    for name in contents(out):
        content = (out / name).read_bytes()
        (out / name).unlink()
        assert [(fault.path, fault.what) for fault in verify(out)] == [(name, "is missing")]
        (out / name).write_bytes(content[:-1] + b"?")
        result = tiercel("verify", out)
        assert result.output == f"{name} does not match its checksum.\n1 fault.\n"
        assert result.exit_code == 1
        (out / name).write_bytes(content)


@pytest.mark.parametrize("kind", ["shards", "tables", "files"])
@pytest.mark.parametrize("path", ["../outside", "data/../../outside", "C:\\outside", None])
def test_no_path_in_a_manifest_leads_outside(out, download, kind, path):
    download("parquet")
    outside = out.with_name("outside")
    outside.write_bytes(b"mine")
    forged = {"path": path or str(outside), "sha256": hashlib.sha256(b"mine").hexdigest()}
    edit_manifest(out, lambda manifest: manifest[kind][0].update(forged))

    assert f"{forged['path']} is no path of a release" in tiercel("verify", out).output
    with pytest.raises(Refusal, match="no path of a release"):
        apply_removals(out, LISTED)


def test_a_language_in_a_manifest_cannot_lead_outside(out, download):
    download("kaldi")
    edit_manifest(out, lambda manifest: manifest["shards"][0].update(language="../../../../x"))

    with pytest.raises(Refusal, match="no path of a release"):
        apply_removals(out, LISTED)


@pytest.mark.parametrize("pattern", ["audio", "audio/b*", "audio/b*/*", "data/labelled"])
def test_no_link_is_followed_out_of_the_folder(tmp_path, out, download, pattern):
    download("kaldi")
    (link,) = out.glob(pattern)
    (tmp_path / "outside").mkdir()
    link.symlink_to(link.rename(tmp_path / "outside" / "moved"))
    before = snapshot(tmp_path / "outside")

    assert {fault.what for fault in verify(out)} == {"is a link that leads outside the folder"}
    with pytest.raises(Refusal, match="is a link"):
        apply_removals(out, LISTED)
    assert snapshot(tmp_path / "outside") == before


def test_two_commands_do_not_change_one_folder_at_once(out, download):
    download("parquet")

    with FileLock(out / ".tiercel-lock"), pytest.raises(Refusal, match="Another command"):
        apply_removals(out, LISTED)


@pytest.mark.parametrize(
    "text", ["", "[]", '{"format": "other"}', pytest.param("[" * 100_000, id="deep")]
)
def test_a_folder_that_is_no_release_is_refused(tmp_path, text):
    (tmp_path / "manifest.json").write_text(text)

    result = tiercel("verify", tmp_path)

    assert (result.exit_code, "is not a Tiercel release" in result.output) == (1, True)
