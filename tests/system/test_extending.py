"""The examples of docs/extending.md, written into a copy of the code."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.builders.archive import LINES

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "extending.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r"```python\n# (\S+)\n(.*?)```", PAGE, re.DOTALL))


@pytest.fixture
def code(tmp_path, tiercel):
    copy = tmp_path / "code"
    shutil.copytree(ROOT / "corpus", copy / "corpus")
    shutil.copytree(ROOT / "tests" / "builders", copy / "tests" / "builders")
    (copy / "tests" / "pipeline").mkdir()

    for package in ("tiercel", "api", "frontend", "experiments", "review"):
        (copy / package).symlink_to(ROOT / package)
    tiercel.environment["PYTHONPATH"] = str(copy)
    return copy


def test_one_new_file_each_changes_a_home_that_is_built_already(tiercel, code, archive, tmp_path):
    lines = [LINES[0], (2600, 4400, LINES[1][2].upper())]
    archive.session("a", {"tx@S1": lines, "obsolete tx@S2": LINES[2:]})
    (archive / "a.wav.about").write_text('steward = "The council"')

    def build(format):
        out = tmp_path / format
        options = ("--only", "labelled", "--workers", 1, "--format", format)
        assert tiercel.run(*tiercel.building(archive, out), *options).returncode == 0

        index = [file.read_text(encoding="utf-8") for file in out.glob("clips/*/*/*")]
        clips = [json.loads(line)["clip"] for text in index for line in text.splitlines()]
        return [(clip["text"], clip["steward"]) for clip in clips]

    assert build("flac") == [(text, "") for *_, text in [*lines, LINES[2]]]

    for path, source in EXAMPLES.items():
        (code / path).write_text(source, encoding="utf-8")

    assert build("tsv") == [(LINES[0][2], "The council")]
    [listed] = (tmp_path / "tsv").glob("data/labelled/*/clips.tsv")
    assert listed.read_text(encoding="utf-8").endswith(f".flac\t{LINES[0][2]}\n")

    their_tests = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload", "tests"]
    assert b"4 passed" in subprocess.run(their_tests, cwd=code, capture_output=True).stdout
