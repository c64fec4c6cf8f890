import numpy as np
import pytest

from corpus.pipeline.networks.runtime import session
from corpus.pipeline.quality.estimate import NETWORK
from corpus.pipeline.quality.features import FEATURES, GROUPS, RATE
from tests.builders.sound import noise, speech
from training.quality import noises, rooms
from training.quality.examples import LENGTHS, example, make_world
from training.quality.material import Material


@pytest.fixture(scope="module")
def world():
    voice = [speech(1.1, seed, RATE).astype(np.float32) for seed in range(3)]
    sounds = [noise(2, rate=RATE).astype(np.float32)]
    return make_world(np.random.default_rng(0), Material([voice], np.ones(1), sounds, sounds), 12)


def test_clarity_sets_the_first_50_ms_against_the_rest():
    response = np.zeros(RATE)
    response[[0, 799, 800]] = 3, 1, 1
    assert rooms.clarity(response) == pytest.approx(10)


def test_rooms_lie_on_both_sides_of_the_range_that_matters():
    random = np.random.default_rng(0)
    clarities = [rooms.clarity(rooms.room(random)) for _ in range(80)]
    assert min(clarities) < -4 and max(clarities) > 30


@pytest.mark.parametrize("kind", dict.fromkeys(noises.SYNTHETIC))
def test_each_kind_of_noise_makes_a_sound(kind):
    sound = kind(np.random.default_rng(0))
    assert len(sound) == noises.LENGTH
    assert 0 < sound.std() < np.inf


@pytest.mark.parametrize("length", LENGTHS)
def test_a_seed_gives_one_example(world, length):
    first, second = (example(np.random.default_rng(1), world, length) for _ in range(2))
    frames = length // 256 - 2
    assert first.features.shape == (frames, FEATURES)
    assert first.ratios.shape == (frames // 2, GROUPS)
    assert np.array_equal(first.features, second.features)


def test_the_shipped_network_fits_todays_features(world):
    random = np.random.default_rng(2)
    examples = [example(random, world, LENGTHS[1]) for _ in range(30)]
    found = [session(NETWORK).run(["quality"], {"features": e.features[None]}) for e in examples]
    assert np.corrcoef(np.array(found)[:, 0, 0, 0], [each.snr for each in examples])[0, 1] > 0.8
