import pytest

from corpus.pipeline.licences import allows_a_corpus, can_cover, forbids, stricter
from tests.builders.licences import FORBIDDING, OPEN, PROSE


@pytest.mark.parametrize("text", OPEN)
def test_usual_licences_are_known_as_people_spell_them(text):
    assert (allows_a_corpus(text), forbids(text)) == (True, False)


@pytest.mark.parametrize("text", FORBIDDING)
def test_no_derivatives_and_reserved_rights_forbid_a_corpus(text):
    assert (allows_a_corpus(text), forbids(text)) == (False, True)


@pytest.mark.parametrize("text", PROSE)
def test_other_prose_is_neither_known_nor_forbidding(text):
    assert (allows_a_corpus(text), forbids(text)) == (False, False)


@pytest.mark.parametrize(
    ("outer", "inner", "fits"),
    [
        ("CC BY-NC-SA 4.0", "cc by", True),
        ("CC BY-NC-SA 4.0", "CC BY-NC-SA 3.0", True),
        ("anything at all", "CC0", True),
        ("Research use", "research use", True),
        ("CC BY-SA 3.0", "CC BY-SA 4.0", False),
        ("CC BY-NC-SA 4.0", "CC BY-SA 4.0", False),
        ("CC BY 4.0", "CC BY-NC 4.0", False),
        ("CC0", "CC BY 4.0", False),
        ("MIT", "CC BY 4.0", False),
        ("CC BY-NC-SA 4.0", "research use", False),
    ],
)
def test_a_licence_covers_another_only_if_it_keeps_its_conditions(outer, inner, fits):
    assert can_cover(outer, inner) == fits


def test_the_stricter_licence_wins_and_two_that_differ_both_stand():
    assert stricter("CC0", "CC BY-NC") == stricter("CC BY-NC", "CC BY") == "CC BY-NC"
    assert stricter("", "CC0") == "CC0"
    assert stricter("CC BY-SA", "CC BY-NC") == "CC BY-SA, and CC BY-NC"
