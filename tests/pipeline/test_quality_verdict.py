import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.quality.settings import QualitySettings
from corpus.pipeline.quality.verdict import Quality, judge, overall

SETTINGS = QualitySettings(snr_error_db=3, c50_error_db=4)

decibels = st.integers(-150, 350).map(lambda tenths: tenths / 10)
clips = st.lists(
    st.tuples(st.builds(Quality, decibels, decibels), st.integers(0, 600_000)), min_size=1
)


@pytest.mark.parametrize(
    ("snr", "c50", "verdict"),
    [
        (3, 4, "accept"),
        (2.9, 20, "review"),
        (-3, 20, "review"),
        (-3.1, 20, "reject"),
        (20, 3.9, "review"),
        (20, -4, "review"),
        (20, -4.1, "reject"),
        (1, -9, "reject"),
        (None, None, "accept"),
        (None, 1, "review"),
        (-9, None, "reject"),
    ],
)
def test_a_figure_within_its_error_of_the_threshold_goes_to_review(snr, c50, verdict):
    assert judge(snr, c50, SETTINGS) == verdict


def test_without_error_the_threshold_alone_decides():
    exact = QualitySettings(min_snr_db=10, snr_error_db=0, c50_error_db=0)
    assert [judge(snr, 0, exact) for snr in (9.9, 10)] == ["reject", "accept"]


def test_clips_count_by_their_length():
    assert overall([(Quality(0, 30), 3000), (Quality(20, 10), 1000)]) == Quality(5, 25)


@given(clips)
def test_a_recording_lies_between_its_clips_in_any_order(clips):
    found = overall(clips)
    assert found == overall(clips[::-1])
    assert min(each.snr for each, _ in clips) <= found.snr <= max(each.snr for each, _ in clips)
