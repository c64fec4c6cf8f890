import errno
import hashlib
import shutil
from pathlib import Path

import msgspec
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.errors import CannotWrite, Refusal
from corpus.pipeline.release.buckets import MAX_BUCKET_MS, Piece, into_buckets
from corpus.pipeline.release.card import dataset_card
from corpus.pipeline.release.folder import check_writable, write_release
from corpus.pipeline.release.manifest import Manifest, ShardEntry, Terms
from corpus.pipeline.release.paths import shard_path
from tests.builders.archive import snapshot

places = st.tuples(st.integers(0, 40), st.integers(0, 6))
corpora = st.dictionaries(places, st.integers(1, MAX_BUCKET_MS // 2), max_size=60)


def buckets(lengths):
    pieces = [Piece(f"{key:x}", ("r", at), ms, (key, at)) for (key, at), ms in lengths.items()]
    return {tuple(bucket) for bucket in into_buckets(pieces)}


def release(folder, *contents, language="mdw", collections=()):
    """A manifest of shards with these bytes, and where each is stored."""
    stored, shards = {}, []
    for content in contents:
        sha256 = hashlib.sha256(content).hexdigest()
        stored[sha256] = folder / sha256
        stored[sha256].write_bytes(content)
        path = shard_path("labelled", language, "train", sha256)
        shards.append(ShardEntry(path, sha256, len(content), "labelled", language, "train", 1, 9))
    manifest = Manifest(settings={}, languages=(), collections=collections, shards=tuple(shards))
    return manifest, stored


@given(corpora)
def test_every_piece_is_in_one_bucket_of_bounded_length(lengths):
    found = buckets(lengths)

    assert sorted(place for bucket in found for place in bucket) == sorted(lengths)
    assert all(sum(lengths[place] for place in bucket) <= MAX_BUCKET_MS for bucket in found)


@given(corpora, places)
def test_a_new_piece_disturbs_at_most_one_bucket(lengths, place):
    assert len(buckets(lengths) - buckets({place: 1000} | lengths)) <= 1


@pytest.mark.parametrize("name", ["thesis.docx", "README.md", "manifest.json"])
def test_someone_elses_folder_is_refused(tmp_path, name):
    (tmp_path / name).write_text('{"format": "other", "shards": []}')

    with pytest.raises(Refusal, match="not a Tiercel release"):
        check_writable(tmp_path)


def test_a_new_release_replaces_the_old_shards_and_nothing_else(tmp_path, out):
    write_release(out, *release(tmp_path, b"kept", b"old"))
    (out / "data/labelled/mdw-train/mine.parquet").write_bytes(b"mine")

    write_release(out, *release(tmp_path, b"kept", b"new"))

    assert {path.read_bytes() for path in out.rglob("*.parquet")} == {b"kept", b"new", b"mine"}
    assert sorted(path.name for path in out.iterdir()) == ["README.md", "data", "manifest.json"]


@pytest.mark.parametrize("has_earlier", [False, True])
def test_a_full_disk_leaves_the_folder_as_it_was(tmp_path, out, monkeypatch, has_earlier):
    if has_earlier:
        write_release(out, *release(tmp_path, b"old"))
    before = snapshot(out)

    def filling(target, source):
        target.write_bytes(b"half")
        if source.read_bytes() == b"second":
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "hardlink_to", filling)
    monkeypatch.setattr(shutil, "copy2", lambda source, target: filling(target, source))
    with pytest.raises(CannotWrite, match=r"\.parquet: No space left"):
        write_release(out, *release(tmp_path, b"first", b"second"))

    assert (out.exists(), snapshot(out)) == (has_earlier, before)


def test_the_card_keeps_codes_and_users_text_as_text(tmp_path):
    terms = Terms("a | b\n# <script>", "[x](y)", "open", "", (), ())
    manifest, _ = release(tmp_path, b"one", language="off", collections=(terms,))

    _, header, body = dataset_card(manifest).split("---\n", 2)

    names = [config["config_name"] for config in yaml.safe_load(header)["configs"]]
    assert names == ["default", "labelled", "off"]
    assert "No model has compared the transcripts" in body
    assert r"| a \| b # \<script\> | \[x\](y) | open |" in body


@pytest.mark.parametrize(
    ("licence", "on_the_hub"),
    [
        ("CC BY-NC-SA 3.0", "cc-by-nc-sa-3.0"),
        ("CC0 1.0", "cc0-1.0"),
        ("CC BY-NC-SA 2.5", "other"),
        ("CC BY-SA 2.0", "other"),
        ("CC BY", "other"),
    ],
)
def test_the_card_names_only_a_licence_that_the_hub_lists(tmp_path, licence, on_the_hub):
    manifest, _ = release(tmp_path, b"one")

    card = dataset_card(msgspec.structs.replace(manifest, licence=licence))

    assert yaml.safe_load(card.split("---\n")[1])["license"] == on_the_hub
