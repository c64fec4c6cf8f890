"""How the benchmark command judges and orders what its cases report. Nothing is timed."""

from types import SimpleNamespace

from benchmarks.speed.registry import COMMAND, Case, Target, Timing
from benchmarks.speed.report import as_plain, as_text
from benchmarks.speed.results import run_case
from benchmarks.speed.timing import Took


def reported(measure, scale=1):
    return run_case(Case("made-up", measure, 100, "files", False), SimpleNamespace(), scale)


def three_features(bench, size):
    script = "script", Took(size)
    yield Timing("Quick", COMMAND, Took(size / 4), script, Target(speed=2))
    yield Timing("Quadratic", COMMAND, Took(size**2))
    yield Timing("Heavy", COMMAND, Took(1, peak_bytes=11), None, Target(2, peak_bytes=10))


def test_a_missed_target_comes_first_and_then_the_steepest_growth():
    rows = as_plain(reported(three_features))["rows"]

    assert [(row["what"], row["growth"], row["large"]["speed"], row["met"]) for row in rows] == [
        ("Heavy", 1, None, False),
        ("Quadratic", 100, None, None),
        ("Quick", 10, 4, True),
    ]


def test_targets_are_not_judged_at_another_scale():
    assert {row.is_met for row in reported(three_features, 0.5).rows} == {None}


def test_a_case_that_fails_keeps_its_rows_and_gives_the_cause():
    def failing(bench, size):
        yield Timing("Before", COMMAND, Took(2), None, Target(seconds=3))
        raise OSError("The disk is full")

    text = as_text(reported(failing))

    assert "| Before | command | 10 files |  | 2.0 s |" in text
    assert "| yes |" not in text
    assert "FAILED: made-up 10 files" in text
    assert "The disk is full" in text
