import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.pipeline.checks.of_sound import check_sound
from corpus.pipeline.errors import BadFile
from corpus.pipeline.spans import Span
from tests.builders.sound import RATE, noise, opened, speech, tone, write_sound

# Syllables of 220 ms from 1 s to 3.2 s, so a vowel is loudest at 1110 ms, 1330 ms and so on.
SPOKEN = np.concatenate([np.zeros(RATE), speech(2.2), np.zeros(RATE)])
WHOLE = Span(900, 3300)


@pytest.fixture
def heard(tmp_path):
    def check(samples, span=WHOLE, others=(), channel=None, subtype="PCM_24"):
        with opened(write_sound(tmp_path / "take.wav", samples, subtype=subtype)) as source:
            return check_sound(source, [span], [channel], [*others, span])[0]

    return check


def overdriven(gain):
    return np.clip(SPOKEN / 0.4 * gain, -1, 1)


def test_a_whole_utterance_passes_even_at_full_scale(heard):
    assert heard(SPOKEN) == ()
    assert heard(overdriven(1)) == ()


@pytest.mark.parametrize("level", [1, 0.02])
@pytest.mark.parametrize("span", [Span(1550, 3300), Span(900, 2650)])
def test_a_boundary_in_a_vowel_is_a_cut_at_any_level(heard, span, level):
    assert heard(SPOKEN * level, span) == ("cut_off",)


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (Span(2650, 3300), ()),
        (Span(2700, 3300), ()),
        (Span(2000, 3300), ()),
        (Span(3000, 3300), ("cut_off",)),
        (Span(2000, 2650), ("cut_off",)),
    ],
)
def test_sound_that_another_annotation_takes_up_is_not_cut(heard, other, expected):
    assert heard(SPOKEN, Span(900, 2650), [other]) == expected


def test_steady_noise_hum_and_offset_are_no_cut(heard):
    for background in (noise(4.2), tone(4.2, 50), np.full(len(SPOKEN), 0.2)):
        assert heard(SPOKEN + background) == ()


def test_the_end_of_the_recording_is_no_cut(heard):
    assert heard(SPOKEN[: RATE * 265 // 100], Span(900, 2650)) == ()


@pytest.mark.parametrize("subtype", ["PCM_16", "PCM_24", "FLOAT"])
@pytest.mark.parametrize("level", [1, 0.5])
def test_clipping_is_found_by_degree_also_when_turned_down(heard, subtype, level):
    span = Span(900, 3520)
    assert heard(overdriven(2.2) * level, span, subtype=subtype) == ("clipping",)
    assert heard(overdriven(12) * level, span, subtype=subtype) == ("heavy_clipping",)


def test_a_float_recording_past_full_scale_is_not_clipped(heard):
    assert heard(SPOKEN * 30, subtype="FLOAT") == ()


def test_one_clipped_channel_counts_only_where_it_is_heard(heard):
    stereo = np.column_stack([SPOKEN, overdriven(12)])
    span = Span(900, 3520)
    assert heard(stereo, span) == ("heavy_clipping",)
    assert heard(stereo, span, channel=1) == ("heavy_clipping",)
    assert heard(stereo, span, channel=0) == ()


def test_a_channel_that_is_missing_is_named(heard):
    with pytest.raises(BadFile, match="no channel 2"):
        heard(SPOKEN, channel=1)


def test_an_answer_does_not_depend_on_the_other_spans_in_the_call(tmp_path):
    spans = st.builds(
        lambda start, length: Span(start, start + length),
        st.integers(-100, 4400),
        st.integers(0, 2000),
    )

    @settings(derandomize=True, max_examples=50, deadline=None)
    @given(st.lists(spans, max_size=4))
    def agrees(spans):
        alone = [check_sound(source, [span], [None], spans)[0] for span in spans]
        assert check_sound(source, spans, [None] * len(spans), spans[::-1]) == alone

    with opened(write_sound(tmp_path / "take.wav", overdriven(3))) as source:
        agrees()
