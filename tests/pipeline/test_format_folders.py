"""Building into a folder again, in any format."""

import itertools
import json
import shutil
from pathlib import Path

import pytest

from corpus.pipeline.errors import Refusal
from corpus.pipeline.release.folder import check_writable, clear, read_manifest
from corpus.pipeline.release.formats import FORMATS, export
from corpus.pipeline.release.verifying import verify
from tests.builders.archive import snapshot
from tests.builders.stored_release import Killed, clip, kill_at, store

OTHER = {"recording": "b" * 16, "language": "con", "split": "test"}
BEFORE = [[clip(0, 1, "one"), clip(2, 3, "two"), clip(50, 51, "three")], [clip(0, 1, **OTHER)]]
EDITED = [[*BEFORE[0][:2], clip(50, 51, "four")], BEFORE[1]]
SMALLER = [BEFORE[0][1:]]

each_format = pytest.mark.parametrize("format", FORMATS)


@pytest.fixture
def stored(tmp_path):
    return lambda shards: store(tmp_path / "stored", *shards)


@pytest.fixture
def afresh(tmp_path, stored):
    def build(format, shards):
        export(format, tmp_path / "afresh", *stored(shards))
        return snapshot(tmp_path / "afresh")

    return build


def stamps(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in files}


@each_format
def test_a_folder_names_its_format_and_its_stored_shards_and_verifies(out, stored, format):
    manifest, files = stored(BEFORE)
    export(format, out, manifest, files)

    assert json.loads((out / "manifest.json").read_bytes())["data_format"] == format
    assert [one.sha256 for one in read_manifest(out).shards] == [
        one.sha256 for one in manifest.shards
    ]
    assert "CC BY 4.0" in (out / "README.md").read_text("utf-8")
    assert verify(out) == []


@each_format
def test_an_edit_touches_no_other_audio_and_no_other_group(out, stored, afresh, format):
    export(format, out, *stored(BEFORE))
    first = stamps(out)
    export(format, out, *stored(BEFORE))
    assert stamps(out) == first

    export(format, out, *stored(EDITED))

    changed = [path for path, stamp in stamps(out).items() if first.get(path) != stamp]
    audio = [path.stem for path in changed if path.parent.parent.name == "audio"]
    assert audio == ([] if format == "parquet" else [EDITED[0][2].id])
    assert not [path for path in changed if path.parent.name == "con-test"]
    assert snapshot(out) == afresh(format, EDITED)


@pytest.mark.parametrize(("old", "new"), list(itertools.pairwise([*FORMATS, "parquet", "flac"])))
def test_another_format_leaves_only_the_users_own_files(out, stored, afresh, old, new):
    export(old, out, *stored(BEFORE))
    mine = {"notes.txt": b"1", "data/labelled/con-test/feats.scp": b"2", "audio/mine.flac": b"3"}
    for name, content in mine.items():
        (out / name).parent.mkdir(exist_ok=True, parents=True)
        (out / name).write_bytes(content)

    export(new, out, *stored(SMALLER))
    assert snapshot(out) == afresh(new, SMALLER) | mine

    clear(out)
    assert (snapshot(out), read_manifest(out)) == (mine, None)
    check_writable(out)


def test_a_file_of_the_users_is_not_overwritten_by_a_list(out, stored):
    export("parquet", out, *stored(BEFORE))
    (out / "metadata.csv").write_text("mine")
    before = snapshot(out)

    with pytest.raises(Refusal, match=r"metadata\.csv is in the way"):
        export("flac", out, *stored(BEFORE))
    assert snapshot(out) == before


@pytest.mark.parametrize("format", ["espnet", "kaldi"])
def test_building_again_mends_what_was_lost_or_changed(out, stored, format):
    export(format, out, *stored(BEFORE))
    whole = snapshot(out)

    lost, changed = sorted(out.glob("audio/a*/*"))[:2]
    lost.unlink()
    changed.write_bytes(changed.read_bytes()[::-1])
    next(out.glob("clips/*/con-test/*")).write_text("{")
    (out / "data/labelled/mdw-train/text").write_text("")
    export(format, out, *stored(BEFORE))

    assert snapshot(out) == whole


@pytest.mark.parametrize(("old", "new"), [(None, "kaldi"), ("flac", "espnet"), ("nemo", "parquet")])
def test_whenever_a_build_is_killed_the_next_leaves_no_trace_of_it(out, stored, afresh, old, new):
    before, edited, smaller = stored(BEFORE), stored(EDITED), stored(SMALLER)
    expected = afresh("lhotse", SMALLER)

    for step in itertools.count():
        shutil.rmtree(out, ignore_errors=True)
        if old:
            export(old, out, *before)
        try:
            with kill_at(step):
                export(new, out, *edited)
        except Killed:
            export("lhotse", out, *smaller)
            assert snapshot(out) == expected, step
        else:
            break
    assert step > 8


def test_a_forged_manifest_cannot_make_a_build_delete_outside_the_folder(out, stored):
    export("kaldi", out, *stored(BEFORE))
    precious = out.with_name("precious")
    precious.write_text("mine")
    manifest = json.loads((out / "manifest.json").read_bytes())
    manifest["files"] += [{"path": one, "sha256": ""} for one in ("../precious", str(precious))]
    Path(out, "manifest.json").write_text(json.dumps(manifest))

    export("nemo", out, *stored(BEFORE))

    assert precious.read_text() == "mine"
