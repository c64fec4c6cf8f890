import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.scoring.comparing import compare
from corpus.pipeline.scoring.errors import Errors, changes, comparable, count
from corpus.pipeline.scoring.holding_out import alike, ending, hold_out, joined
from corpus.pipeline.scoring.rates import Scored, summarise

texts = st.text("aáɛn ŋ\u0301\u0300\u0323.É", max_size=20)


def scored(number, errors, language="mdw", source="a.wav", chars=10):
    return Scored(f"{language}{number}", language, "Read", source, Errors(errors, chars, 1, 2))


@pytest.mark.parametrize(
    ("reference", "hypothesis", "expected"),
    [
        ("ngá wa", "nga wa", (1, 6, 1, 2)),
        ("ngá wa", "ngà wa", (1, 6, 1, 2)),
        ("mbɛ́", "mbɛ", (1, 4, 1, 1)),
        ("ma35 ka", "ma53 ka", (2, 7, 1, 2)),
        ("Ngá, wa?", "NGÁ  WA", (0, 6, 0, 2)),
        ("ʼa !xóõ", "a xóõ", (2, 7, 2, 2)),
        ("l'o ka' 'a", "l’o ka’ ’a", (0, 10, 0, 3)),
        ("ngá wa", "", (6, 6, 2, 2)),
    ],
)
def test_tone_and_letters_count_but_case_and_punctuation_do_not(reference, hypothesis, expected):
    assert count(reference, hypothesis) == expected


@given(texts, texts)
def test_composition_makes_no_difference_and_the_changes_spell_both_lines(reference, hypothesis):
    forms = [unicodedata.normalize(form, hypothesis) for form in ("NFC", "NFD")]
    found = changes(reference, hypothesis)

    assert count(reference, forms[0]) == count(unicodedata.normalize("NFD", reference), forms[1])
    assert "".join(one.reference for one in found) == comparable(reference)
    assert "".join(one.hypothesis for one in found) == comparable(hypothesis)


def test_the_macro_average_weighs_languages_alike_and_the_interval_fits_the_theory():
    lines = [scored(n, 10 * (n % 2)) for n in range(400)] + [scored(0, 1, "eus")]

    scores = summarise(lines)

    assert (scores.macro.cer.value, scores.pooled.cer.value) == (0.3, 2001 / 4010)
    mboshi = scores.languages[1].cer  # 400 fair coins have a standard error of 0.025
    assert (mboshi.low, mboshi.high) == pytest.approx((0.451, 0.549), abs=0.008)
    assert summarise(lines[::-1]) == scores


def test_a_large_poor_source_ranks_above_a_tiny_hopeless_one():
    lines = [scored(n, 6, source="poor") for n in range(20)] + [scored(20, 10, source="tiny")]
    lines += [scored(n, 1, source="good") for n in range(21, 60)]

    assert [one.name for one in summarise(lines).sources] == ["poor", "tiny", "good"]


def test_systems_are_compared_on_shared_clips_and_a_tie_shares_the_win():
    first = [scored(0, 2), scored(1, 9), scored(0, 4, "eus")]
    second = [scored(0, 1), scored(0, 4, "eus"), scored(0, 0, "haw")]

    found = compare([first, second])

    assert found.clips == 2
    assert [(one.macro.value, one.win_rate) for one in found.standings] == [
        (pytest.approx(0.3), 0.25),
        (0.25, 0.75),
    ]
    assert found.standings[1].difference.value == pytest.approx(-0.05)
    assert compare([first[:2], second[1:]]) is None


@given(st.dictionaries(st.text("abc", max_size=3), st.integers(1, 10**7), min_size=2), st.data())
def test_any_two_sessions_give_train_and_test_and_keep_them_when_more_come(lengths, data):
    splits = hold_out(lengths, {})
    grown = hold_out(lengths | {"new": data.draw(st.integers(1, 10**7))}, splits)

    assert splits.keys() == lengths.keys() and {"train", "test"} <= set(splits.values())
    assert splits.items() <= grown.items()


def test_sessions_that_share_most_lines_are_joined():
    lines = {"a": {1, 2, 3}, "b": {2, 3, 4, 5, 6}, "c": {5, 6}, "d": {1, 7}}

    assert joined(lines, alike(lines)) == {"a": "a", "b": "a", "c": "a", "d": "d"}


def test_one_sessions_last_clips_are_held_out():
    assert ending(20, ["dev", "test"]) == ["train"] * 16 + ["dev"] * 2 + ["test"] * 2
    assert ending(2, ["dev", "test"]) == ["train", "test"]
    assert ending(1, ["dev"]) == ["train"]
