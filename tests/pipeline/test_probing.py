"""The probe's draws, tasks and overall score."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.errors import Refusal
from corpus.pipeline.probing.drawing import draw
from corpus.pipeline.probing.overall import best_of, overall_score
from corpus.pipeline.probing.settings import TRAINING, minutes_in
from corpus.pipeline.probing.tasks import MEASURES, TASKS, Head, heads_for, tasks_named


def results(*values):
    return dict(zip((one.name for one in MEASURES), values, strict=False))


FILTERBANK = results(71.6, 73.8, 6.4, 30.9, 73.0)
BEST = results(51.9, 56.9, 54.4, 63.6, 56.7)


def test_the_overall_score_is_the_paper_s():
    model = results(53.8, 57.6, 50.6, 54.1, 57.7)

    assert overall_score(model, FILTERBANK, BEST) == pytest.approx(901.8, abs=0.05)
    assert [overall_score(one, FILTERBANK, BEST) for one in (FILTERBANK, BEST)] == [0, 1000]


def test_the_best_is_the_lowest_cer_and_the_highest_accuracy_of_any_model():
    one, other = results(51.9, 60, 54.4, 50, 56.7), results(80, 56.9, 3, 63.6, 60)

    assert best_of([FILTERBANK, one, other]) == BEST


def test_a_measure_on_which_nothing_beats_the_filterbank_has_no_scale():
    filterbank, better, worse = results(60, 60), results(40, 70), results(65, 80)
    best = best_of([filterbank, better, worse])

    assert [overall_score(one, filterbank, best) for one in (better, worse)] == [1000, -250]
    assert overall_score(worse, filterbank, best_of([filterbank, worse])) is None


@given(st.dictionaries(st.text("abc", max_size=4), st.integers(1, 20_000)), st.floats(0.01, 2))
def test_a_draw_just_fills_its_time_and_is_part_of_any_larger_one(lengths, minutes):
    drawn = draw(lengths, minutes)

    assert sum(map(lengths.get, drawn)) >= min(minutes * 60_000, sum(lengths.values())) - 1e-6
    assert sum(map(lengths.get, drawn[:-1])) < minutes * 60_000
    assert draw(dict(reversed(lengths.items())), 6 * minutes)[: len(drawn)] == drawn


def test_sizes_and_tasks_are_read_as_people_type_them():
    sizes = ["10min", " 10 Minutes", "10m", "1h", "1 hour", "0,5 h"]

    assert list(map(minutes_in, sizes)) == [10, 10, 10, 60, 60, 30]
    assert tasks_named(["Joint, language ID", "mono"]) == ("monolingual", "language-id", "joint")
    assert tasks_named([]) == TASKS


@pytest.mark.parametrize("size", ["", "1", "0min", "11h", "ten minutes"])
def test_a_size_needs_a_unit_and_has_a_limit(size):
    with pytest.raises(Refusal, match="such as 10min or 1h"):
        minutes_in(size)


def test_each_language_has_a_network_and_each_other_task_one_for_all():
    names = [one.name for one in heads_for(TASKS, ["mdw", "haw"])]

    assert names == ["monolingual-haw", "monolingual-mdw", "multilingual", "language-id", "joint"]
    assert [one.name for one in heads_for(TASKS, ["mdw"])] == ["monolingual-mdw"]


@pytest.mark.parametrize(
    ("languages", "minutes", "steps"),
    [(1, 10, 3750), (1, 60, 3750), (30, 10, 15_734), (143, 10, 75_000), (675, 60, 150_000)],
)
def test_the_steps_are_the_benchmark_s_for_that_many_languages(languages, minutes, steps):
    head = Head("joint", tuple(map(str, range(languages))))

    assert head.steps(200 * languages, minutes, TRAINING) == steps
