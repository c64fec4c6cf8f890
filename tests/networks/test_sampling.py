import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.training.settings import TrainingSettings
from experiments.networks.training.sampling import Sampler, even_sample, passes
from experiments.networks.training.schedule import check_steps, rate_factor


def sampler(sizes, batch_size, power=0.5, seed=0):
    languages = np.repeat(np.arange(len(sizes)), sizes)
    seconds = np.random.default_rng(0).uniform(1, 30, len(languages))
    return Sampler(languages, seconds, batch_size, power, seed), languages, seconds


def test_the_default_schedule_is_the_papers():
    settings = TrainingSettings()
    steps = [0, 50, 100, 600, 800, 999]

    rates = [settings.learning_rate * rate_factor(step, 1000, settings) for step in steps]

    assert rates == pytest.approx([5e-7, 5.25e-6, 1e-5, 1e-5, 5.25e-6, 5e-7], rel=0.01)


@given(st.integers(1, 50), st.floats(0, 0.5), st.floats(0, 0.5))
def test_any_schedule_stays_between_its_floor_and_its_peak(steps, warm_up, hold):
    settings = TrainingSettings(warm_up_share=warm_up, hold_share=hold)

    assert all(0.0499 < rate_factor(step, steps, settings) <= 1 for step in range(steps))


def test_shares_of_the_steps_that_add_up_to_too_much_are_refused():
    with pytest.raises(msgspec.ValidationError, match="more than 1"):
        msgspec.convert({"hold_share": 0.95}, TrainingSettings)


def test_checks_are_spread_over_the_run_and_end_it():
    assert (check_steps(10, 3), check_steps(2, 10)) == ({3, 6, 10}, {1, 2})


@pytest.mark.parametrize(
    ("power", "shares"),
    [(0.5, [30 / 41, 10 / 41, 1 / 41]), (1, [0.899, 0.1, 0.001]), (0, [1 / 3] * 3)],
)
def test_a_language_is_drawn_by_a_power_of_its_share(power, shares):
    drawn, languages, _ = sampler([900, 100, 1], 32, power)

    counts = np.bincount(np.concatenate([languages[drawn.batch(step)] for step in range(320)]))

    assert counts / counts.sum() == pytest.approx(shares, abs=0.001)


@given(st.integers(1, 90), st.integers(1, 40))
def test_an_epoch_of_one_language_has_each_clip_once(clips, batch_size):
    drawn, *_ = sampler([clips], batch_size)
    steps = -(-clips // batch_size)

    batches = [drawn.batch(step).tolist() for step in range(steps, 2 * steps)]

    assert sorted(place for batch in batches for place in batch) == list(range(clips))
    assert all(0 < len(batch) <= batch_size for batch in batches)


@given(st.lists(st.integers(1, 30), min_size=1, max_size=4), st.integers(1, 8), st.integers(0, 60))
def test_a_batch_does_not_depend_on_those_asked_for_before(sizes, batch_size, step):
    fresh, used = sampler(sizes, batch_size)[0], sampler(sizes, batch_size)[0]
    used.batch(step + 100)

    assert fresh.batch(step).tolist() == used.batch(step).tolist() != []


def test_a_large_language_is_gone_through_before_any_of_its_clips_comes_again():
    drawn, *_ = sampler([90, 10], 10)  # 75 of the 90 in an epoch

    counts = np.bincount(np.concatenate([drawn.batch(step) for step in range(60)]))

    assert set(counts[:90]) == {5}


def test_batches_of_like_length_need_little_padding():
    drawn, _, seconds = sampler([1024], 32)

    padded = sum(32 * seconds[drawn.batch(step)].max() for step in range(32))

    assert padded < 1.08 * seconds.sum()


def test_passes_hold_what_fits_when_padded_and_a_longer_clip_alone():
    assert passes([2, 30, 5, 4, 2, 1], most_seconds=10) == [[1], [2, 3], [0, 4, 5]]


def test_a_large_dev_set_is_sampled_evenly_by_language():
    languages = np.repeat([0, 1, 2], [100, 50, 2])

    assert np.bincount(languages[even_sample(languages, 30)]).tolist() == [10, 10, 2]
