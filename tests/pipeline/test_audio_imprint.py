import itertools
import tracemalloc

import numpy as np
import pytest
import soxr
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.pipeline.audio.imprint import imprint, offset_of
from corpus.pipeline.errors import Refusal
from tests.builders.sound import noise, opened, speech, tone, write_media, write_sound

RATE = 8_000
TALK = speech(40, rate=RATE)


def part(start, end):
    return TALK[round(start * RATE) : round(end * RATE)]


def silence(seconds):
    return np.zeros(round(seconds * RATE))


def beeps(hertz):
    gate = np.repeat(np.random.default_rng(0).random(60) < 0.4, 1_700)
    return gate * tone(len(gate) / RATE, hertz, rate=RATE)


def imprint_of_file(path):
    with opened(path) as source:
        return imprint(source)


def steps(seconds, seed):
    """What follows the version byte, for a sound that is like no other seed's."""
    return np.random.default_rng(seed).integers(0, 243, seconds * 25, np.uint8).tobytes()


def joined(*pieces):
    return b"\x01" + b"".join(pieces)


@pytest.fixture
def imprint_of(tmp_path):
    def of(samples, rate=RATE):
        return imprint_of_file(write_sound(tmp_path / "sound.wav", samples, rate))

    return of


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mp3", "libmp3lame"), ("a.opus", "libopus"), ("a.mp4", "aac")]
)
def test_a_trimmed_and_re_encoded_copy_is_placed(imprint_of, tmp_path, name, codec):
    path = write_media(tmp_path / name, soxr.resample(part(1.337, 6), RATE, 48_000), codec)
    offset = offset_of(imprint_of(part(0, 8)), imprint_of_file(path))
    assert offset == pytest.approx(-1337, abs=50)


@pytest.mark.parametrize(
    ("copy", "expected"),
    [
        pytest.param(0.02 * part(0, 10), 0, id="quieter"),
        pytest.param(np.clip(5 * part(0, 10), -1, 1), 0, id="clipped"),
        pytest.param(part(0, 10) + 0.1 * noise(10, rate=RATE), 0, id="noisy"),
        pytest.param(np.column_stack([silence(10), part(0, 10)]), 0, id="one live channel"),
        pytest.param(np.r_[silence(7.3), part(0, 10), silence(20)], 7300, id="padded"),
        pytest.param(np.r_[silence(1), part(2, 7), silence(9)], -1000, id="excerpt, padded"),
    ],
)
def test_an_altered_copy_is_placed_from_either_side(imprint_of, copy, expected):
    original, other = imprint_of(part(0, 10)), imprint_of(copy)

    assert offset_of(original, other) == pytest.approx(expected, abs=50)
    assert offset_of(other, original) == pytest.approx(-expected, abs=50)


def test_three_seconds_are_found_among_four_hours(imprint_of):
    long = joined(steps(4 * 3600, seed=1), imprint_of(part(0, 10))[1:])
    assert offset_of(imprint_of(part(2.01, 5.01)), long) == pytest.approx(14_402_010, abs=50)


def test_an_excerpt_has_the_same_marks_as_the_whole_away_from_its_ends(imprint_of):
    whole, excerpt = imprint_of(TALK)[1:], imprint_of(part(26, 34))[1:]
    assert excerpt[25:150] == whole[675:800]


def test_the_same_voice_saying_other_things_is_no_copy(imprint_of):
    takes = [imprint_of(speech(6, seed, RATE)) for seed in range(5)]
    assert {offset_of(*pair) for pair in itertools.combinations(takes, 2)} == {None}


def test_the_same_words_a_little_higher_are_no_copy(imprint_of):
    higher = soxr.resample(part(0, 4), 1.03 * RATE, RATE)
    assert offset_of(imprint_of(part(0, 4)), imprint_of(higher)) is None


def test_beeps_at_the_same_moments_but_other_pitches_are_no_copy(imprint_of):
    files = [imprint_of(beeps(hertz)) for hertz in (440, 445, 660, 880, 1000)]
    assert {offset_of(*pair) for pair in itertools.combinations(files, 2)} == {None}


@pytest.mark.parametrize(
    "plain",
    [silence(10), tone(10, rate=RATE), noise(10, rate=RATE), beeps(440), part(0, 0.6), TALK[:80]],
    ids=["silence", "tone", "noise", "beeps", "one word", "one click"],
)
def test_a_plain_recording_does_not_even_match_itself(imprint_of, plain):
    assert offset_of(imprint_of(plain), imprint_of(plain)) is None


@pytest.mark.parametrize("seconds", [3, 30])
def test_an_announcement_that_opens_two_recordings_is_no_copy(seconds):
    announcement = steps(seconds, seed=0)
    first, second = (joined(announcement, steps(60, seed)) for seed in (1, 2))
    assert offset_of(first, second) is None


@pytest.mark.parametrize(("seconds", "expected"), [(3, None), (10, -600_000)])
def test_one_recording_that_runs_into_another_must_share_more_than_a_sentence(seconds, expected):
    shared = steps(seconds, seed=0)
    assert offset_of(joined(steps(600, 1), shared), joined(shared, steps(600, 2))) == expected


def test_minutes_of_a_recording_are_found_inside_a_compilation():
    passage = steps(150, seed=0)
    original = joined(steps(600, 1), passage, steps(600, 2))
    compilation = joined(steps(900, 3), passage, steps(300, 4))
    assert offset_of(original, compilation) == 300_000


@settings(max_examples=25)
@given(st.integers(0, 1400), st.integers(75, 1500), st.integers(0, 2**32))
def test_any_excerpt_is_placed_in_its_own_recording_and_no_other(start, length, seed):
    whole = steps(60, seed)
    excerpt = joined(whole[start : start + length])

    assert offset_of(joined(whole), excerpt) == -40 * start
    assert offset_of(joined(steps(60, seed + 1)), excerpt) is None


def test_the_format_is_that_of_imprints_already_stored(imprint_of):
    stored = bytes.fromhex(
        "01b4b4eaea420808085554829eef9e439dca79794320a3ae789c937055b0b8d3938b"
        "7005224679d0c7b75eaf523a44285d5d7995c256619d4c81a5a66d944c0c5b7a9594"
    )
    made = imprint_of(part(0, 3))

    assert (made[0], len(made)) == (1, len(stored))
    assert sum(ours != theirs for ours, theirs in zip(made, stored, strict=True)) <= 2  # rounding


@pytest.mark.parametrize("damaged", [b"", b"\x02" + steps(5, 0), b"\x01\xff"], ids=range(3))
def test_an_imprint_that_cannot_be_read_is_refused(damaged):
    with pytest.raises(Refusal, match="damaged, or was made by a newer"):
        offset_of(joined(steps(5, 0)), damaged)


def test_memory_does_not_grow_with_the_recording(tmp_path):
    def most_memory(samples):
        path = write_sound(tmp_path / "sound.wav", samples, RATE)
        tracemalloc.start()
        imprint_of_file(path)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert most_memory(np.tile(TALK, 8)) < 1.1 * most_memory(np.tile(TALK, 3))
