from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.settings import SplitSettings
from corpus.pipeline.speaker_splits import one_split_each
from corpus.pipeline.splits import assign, merged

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


def test_training_and_testing_never_merge():
    assert [merged(parts) for parts in (["", "test"], ["train", "dev"], [])] == [
        "test",
        "clash",
        "",
    ]


def test_three_speakers_who_are_everywhere_get_a_split_each():
    lengths = {
        "ana": Counter(train=900, dev=50, test=100),
        "ben": Counter(train=300, dev=10, test=90),
        "eva": Counter(train=400, dev=60, test=10),
    }

    assert one_split_each({"mdw": lengths}) == {"ana": "train", "ben": "test", "eva": "dev"}


speech = st.dictionaries(st.sampled_from(["train", "dev", "test"]), st.integers(1, 99), min_size=1)


@given(st.dictionaries(st.text("abc", max_size=2), speech.map(Counter)))
def test_each_speaker_gets_a_split_of_their_own_and_training_is_never_emptied(lengths):
    chosen = one_split_each({"mdw": lengths})

    assert all(lengths[speaker][chosen[speaker]] for speaker in lengths)
    assert ("train" in chosen.values()) == any(own["train"] for own in lengths.values())
