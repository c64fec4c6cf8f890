import os

import pytest

from corpus.pipeline.errors import BadFile
from corpus.pipeline.files import lies_in, walk
from corpus.pipeline.spreadsheets import as_text
from corpus.pipeline.xml_files import parse_xml


def found(root, **options):
    return {file.path: file.fault or file.kind for file in walk(root, **options)}


def test_litter_backups_and_tiercels_own_home_are_passed_over(tmp_path):
    names = ["a/Frog.WAV", "a/frog.EAF", "sessions.csv", "a/._frog.EAF", "a/frog.eaf.001"]
    names += ["a/frog.pfsx", "__MACOSX/frog.wav", ".git/x.wav", "~$sessions.xlsx", "home/x.csv"]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()

    assert found(tmp_path, skip=tmp_path / "home") == {
        "a/Frog.WAV": "media",
        "a/frog.EAF": "annotation",
        "sessions.csv": "metadata",
    }


def test_links_lead_neither_outside_nor_round_in_circles(tmp_path):
    root = tmp_path / "archive"
    root.mkdir()
    for path in (tmp_path / "private.wav", root / "own.wav"):
        path.touch()
    for name, target in {
        "a.wav": "../private.wav",
        "b.wav": "own.wav",
        "up": "..",
        "o": ".",
        "drive": "../away",
    }.items():
        (root / name).symlink_to(target)

    outside = "It is a link that leads outside the archive. Put the file itself there."
    assert found(root) == {
        "own.wav": "media",
        "b.wav": "media",
        "a.wav": outside,
        "up": outside,
        "drive": outside,
        "o": "It is a link to a folder, which is never followed. Put the folder itself there.",
    }


def test_a_name_that_is_not_unicode_is_reported(tmp_path):
    (tmp_path / os.fsdecode(b"caf\xe9.wav")).touch()

    assert found(tmp_path) == {r"caf\udce9.wav": "Its name is not valid Unicode. Rename it."}


@pytest.mark.parametrize("entity", ['"inner"', 'SYSTEM "secret.txt"'])
def test_xml_entities_are_never_expanded(tmp_path, entity):
    (tmp_path / "a.eaf").write_text(f"<!DOCTYPE a [<!ENTITY e {entity}>]><a>&e;</a>")

    with pytest.raises(BadFile, match="entities"):
        parse_xml(tmp_path / "a.eaf")


def test_a_formula_is_kept_as_text_and_a_bare_dash_is_left():
    cells = ["=1+1", "@SUM(A1)", "-2+3", "-", "--", "tx@A"]

    assert list(map(as_text, cells)) == ["'=1+1", "'@SUM(A1)", "'-2+3", "-", "--", "tx@A"]


def test_a_place_lies_in_a_folder_under_any_of_the_folders_names(tmp_path):
    (tmp_path / "Archive").mkdir()
    (tmp_path / "alias").symlink_to("Archive")  # as `archive` is on macOS

    assert lies_in(tmp_path / "alias" / "new" / "out", tmp_path / "Archive")
    assert not lies_in(tmp_path / "Archives" / "out", tmp_path / "Archive")
    assert not lies_in(tmp_path / "out", tmp_path / "unplugged")
