from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.settings import SplitSettings
from corpus.pipeline.splits import assign

MINUTE = 60_000
DEFAULTS = SplitSettings()

sessions = st.dictionaries(st.text("0123456789abcdef", min_size=4), st.integers(1, 90 * MINUTE))


def counts(minutes):
    lengths = {f"{number:x}": length * MINUTE for number, length in enumerate(minutes)}
    return Counter(assign(lengths, {}, DEFAULTS).values())


def test_equal_sessions_split_85_5_10():
    assert counts([2] * 100) == {"train": 85, "dev": 5, "test": 10}


def test_under_a_hundred_minutes_is_train_only():
    assert counts([1] * 99) == {"train": 99}
    assert counts([1] * 100)["dev"] == 5


def test_a_few_long_sessions_still_give_a_dev_and_a_test_set():
    assert counts([30] * 8) == {"train": 6, "dev": 1, "test": 1}
    assert counts([30] * 4) == {"train": 2, "dev": 1, "test": 1}


def test_two_long_sessions_are_not_halved():
    assert counts([120, 120]) == {"train": 2}


def test_a_language_that_outgrows_train_only_fills_dev_first():
    lengths = {"old": 99 * MINUTE, "new": 10 * MINUTE}

    assert assign(lengths, {"old": "train"}, DEFAULTS) == {"new": "dev"}


@given(sessions)
def test_a_dev_set_is_long_enough_or_the_language_is_train_only(lengths):
    assigned = assign(lengths, {}, DEFAULTS)
    held = Counter()
    for key, split in assigned.items():
        held[split] += lengths[key]

    assert assigned.keys() == lengths.keys()
    assert held.keys() <= {"train"} or (held["dev"] >= 5 * MINUTE and held["test"])
    assert held["train"] >= sum(lengths.values()) // 2


@given(sessions, sessions)
def test_stored_sessions_stay_and_order_is_no_input(old, new):
    stored = assign(old, {}, DEFAULTS)
    grown = new | old

    assigned = assign(grown, stored, DEFAULTS)

    assert assigned.keys() == new.keys() - old.keys()
    assert assigned == assign(dict(reversed(grown.items())), stored, DEFAULTS)
