import re
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.pipeline.checks.confidence import CHECKS, band, confidence
from corpus.pipeline.checks.settings import CheckSettings

DEFAULTS = CheckSettings()
ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("fired", "score", "expected"),
    [
        ([], 100, "accept"),
        (["overlap", "overlap"], 95, "accept"),
        (["overlap", "cut_off", "clipping", "bracketed_comment"], 70, "accept"),
        (["odd_rate", "cut_off", "bracketed_comment"], 65, "review"),
        (["too_much_text", "cut_off", "bracketed_comment"], 45, "review"),
        (["too_much_text", "heavy_clipping"], 30, "reject"),
        (["only_comment"], 40, "reject"),
        (["no_speech", "only_comment", "heavy_clipping"], 0, "review"),
        (["a_check_of_an_older_version"], 100, "accept"),
    ],
)
def test_points_add_up_to_a_band(fired, score, expected):
    assert confidence(iter(fired), DEFAULTS) == score
    assert band(iter(fired), DEFAULTS) == expected


def test_settings_change_points_and_bands():
    assert band(["overlap"], CheckSettings(points={"overlap": -40})) == "review"
    assert band(["overlap"], CheckSettings(accept_from=100)) == "review"
    assert band(["only_comment"], CheckSettings(review_from=1)) == "review"


@pytest.mark.parametrize(
    ("written", "message"),
    [({"points": {"overlapp": -5}}, "no segment check named"), ({"review_from": 80}, "above")],
)
def test_mistaken_settings_are_refused(written, message):
    with pytest.raises(msgspec.ValidationError, match=message):
        msgspec.convert(written, CheckSettings)


@settings(derandomize=True, max_examples=50)
@given(st.sets(st.sampled_from(sorted(CHECKS))), st.sampled_from(sorted(CHECKS)))
def test_a_further_check_never_raises_confidence(fired, further):
    assert 0 <= confidence({*fired, further}, DEFAULTS) <= confidence(fired, DEFAULTS) <= 100


def test_the_docs_give_checks_their_real_labels_and_points():
    page = (ROOT / "docs" / "checks.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (.+?) \| `(\w+)` \| (−?\d+) \|", page, re.MULTILINE)

    assert len(rows) >= 28
    for label, name, points in rows:
        assert (CHECKS[name].label, CHECKS[name].points) == (label, int(points.replace("−", "-")))


def test_confidence_loads_without_numpy():
    script = "import sys, corpus.pipeline.checks.confidence; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT).strip() == b"False"
