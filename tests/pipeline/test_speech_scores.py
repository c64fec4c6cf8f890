import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.pipeline.scoring.speech import Measured, Measures, summarise
from corpus.pipeline.training.speech import paper_length

REAL = Measures(10, 1, 0.8, 4.0)

own_measures = st.builds(
    Measures, st.just(10), st.integers(0, 40), st.floats(-1, 1), st.floats(0.5, 5)
)


def spoken(own, language="mdw"):
    return Measured(language, False, own, REAL)


def test_the_mean_is_over_languages_and_a_measure_that_was_not_taken_is_absent():
    clips = [spoken(Measures(10, 2, 0.2))] * 3 + [spoken(Measures(30, 24, 0.6), "eus")]

    scores = summarise(clips)

    assert [(one.name, one.clips) for one in scores.languages] == [("eus", 1), ("mdw", 3)]
    assert scores.macro.own.cer.value == pytest.approx(0.5)
    assert scores.macro.own.similarity.value == pytest.approx(0.4)
    assert (scores.macro.own.utmos, scores.macro.real.utmos.value) == (None, 4)


@settings(max_examples=25)
@given(st.lists(own_measures, min_size=2, max_size=5))
def test_leaving_out_a_clip_that_is_not_the_very_worst_never_pays(own):
    worst = Measures(10, 40, -1, 0.5)
    whole = summarise([spoken(one) for one in [worst, *own]]).macro.own
    missing = Measured("mdw", True, Measures(10), REAL)

    thinned = summarise([missing, *map(spoken, [worst, *own[1:]])]).macro.own

    assert thinned.cer.value >= whole.cer.value - 1e-9
    assert thinned.similarity.value <= whole.similarity.value + 1e-9
    assert thinned.utmos.value <= whole.utmos.value + 1e-9


def test_a_missing_clip_is_all_errors_with_no_likeness_and_the_lowest_opinion():
    scores = summarise([spoken(Measures(10, 0, 1, 5)), Measured("mdw", True, Measures(10), REAL)])

    own = scores.macro.own
    assert (own.cer.value, own.similarity.value, own.utmos.value) == (0.5, 0.5, 3)


def test_the_papers_lengths():
    assert paper_length(6000, 1, 3.0, 150) == (50, 50)
    assert paper_length(6000, 2, 3.0, 150) == (50, 50)
    assert paper_length(1_000_000, 40, 3.0, 150) == (5, 50)


def test_languages_that_score_alike_are_drawn_apart_so_their_mean_is_surer_than_each():
    own = [Measures(10, number % 7, number / 50) for number in range(40)]

    scores = summarise([spoken(one, code) for code in ("eus", "fra", "mdw", "yor") for one in own])

    for measure in ("cer", "similarity"):
        mean, one = (getattr(its.own, measure) for its in (scores.macro, scores.languages[0]))
        assert (mean.high - mean.low) / (one.high - one.low) == pytest.approx(0.5, abs=0.1)
