import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.edits import Edit, Judged, latest
from corpus.pipeline.proportions import kappa, wilson
from corpus.pipeline.spans import Span
from corpus.pipeline.tiers.likeness import role_of

sources = st.sets(
    st.integers(0, 6).map(lambda n: Judged(Span(n, n + 1), "")), min_size=1, max_size=3
)


@given(st.lists(sources, min_size=1, max_size=8))
def test_no_segment_is_under_two_edits_and_the_last_always_stands(groups):
    edits = {number: Edit(tuple(group), ()) for number, group in enumerate(groups)}

    standing = latest(edits)

    used = [source for edit in standing.values() for source in edit.sources]
    assert (len(used), len(groups) - 1 in standing) == (len(set(used)), True)


def test_speakers_tiers_play_one_role():
    assert role_of("tx@Ana", "Ana") == role_of("TX@Ben", "Ben") == "tx"
    assert role_of("A_phrase-txt", "A") == role_of("B_phrase-txt", "B") == "_phrase-txt"


def test_wilson_and_kappa_match_worked_examples():
    pairs = [("y", "y")] * 20 + [("y", "n")] * 5 + [("n", "y")] * 10 + [("n", "n")] * 15

    assert wilson(993, 1000) == pytest.approx((0.9856, 0.9966), abs=1e-4)
    assert kappa(pairs) == pytest.approx(0.4)
    assert kappa([("y", "y")]) is None
