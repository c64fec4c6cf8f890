import pytest

from tests.builders import tier_verdicts
from tests.builders.eaf import EafTier, timed
from tests.builders.eaf_texts import ENGLISH, SPOKEN
from tests.builders.tier_verdicts import kept

judge, profiles = tier_verdicts.judge, tier_verdicts.profiles

ROWS = timed(SPOKEN)


@pytest.mark.parametrize(
    ("name", "texts", "offset", "decision"),
    [
        ("S2", ["mhm"] * 8, 100, "accept"),
        ("S2", ["kuru", "molo"], 60_000, "accept"),
        ("S2", ["kuru", "molo"], 100, "reject"),
        ("Props", ["kuru", "molo"], 60_000, "reject"),
    ],
)
def test_a_second_speaker_of_single_words_is_told_from_labels(judge, name, texts, offset, decision):
    starts = [start + offset for start, _, _ in ROWS]
    rows = [(start, start + 400, text) for start, text in zip(starts, texts, strict=False)]
    verdicts = judge(EafTier("S1", ROWS, type="lt"), EafTier(name, rows, type="lt"))
    assert (verdicts["S1"].decision, verdicts[name].decision) == ("accept", decision)


def test_text_copied_to_another_speakers_tier_is_kept_once(judge):
    assert kept(judge(EafTier("tx@A", ROWS), EafTier("tx@B", ROWS[:3]))) == {"tx@A": "accept"}


def test_two_speakers_are_kept_and_the_tier_that_merges_them_is_not(judge):
    verdicts = judge(EafTier("tx@A", ROWS[::2]), EafTier("tx@B", ROWS[1::2]), EafTier("all", ROWS))
    assert kept(verdicts) == {"tx@A": "accept", "tx@B": "accept"}


def test_a_participant_typed_two_ways_is_one_person(judge):
    halves = [(start, (start + end) // 2, text[:15]) for start, end, text in ROWS]
    verdicts = judge(
        EafTier("tx", ROWS, participant="Ana Díaz"), EafTier("b", halves, participant="ana  diaz")
    )
    assert kept(verdicts) == {"tx": "accept"}


@pytest.mark.parametrize(
    ("name", "translation", "speaker"),
    [("ev", "rus", ""), ("AYA", "ENG", ""), ("AYA", "ft", "AYA"), ("Ana", "ENG", "Ana")],
)
def test_a_language_code_is_no_speaker(judge, name, translation, speaker):
    assert judge(EafTier(name, ROWS), EafTier(translation, ENGLISH, name))[name].speaker == speaker
