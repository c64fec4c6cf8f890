import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.privacy import Names, is_full_name, is_personal_name

NAMES = Names(["Ana de la Cruz", "Jørgen Müller", "Winarno", "王小明", "सीता", "S1", "Speaker A"])


@pytest.mark.parametrize(
    "path",
    [
        "texts/ana_story.wav",
        "texts/2019AnaStory.wav",
        "CRUZ-01.wav",
        "anacruz.wav",
        "storybyanadelacruz.wav",
        "jorgen/1.wav",
        "JMueller.wav",
        "mu\u0308ller.wav",
        "ceritawinarno2.wav",
        "王小明的故事.wav",
    ],
)
def test_a_name_is_found_in_a_path_in_any_form(path):
    assert NAMES.in_path(path)


@pytest.mark.parametrize("path", ["banana_analysis.wav", "cuento de la luna", "speaker_a/S1.wav"])
def test_other_paths_are_left_alone(path):
    assert not NAMES.in_path(path)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("then Ana came", True),
        ("then ana cruz came", True),
        ("winarno's house", True),
        ("Winarnoga kita", True),
        ("我看见王小明了", True),
        ("वह सीता है", True),
        ("ana kupika", False),
        ("Banana de la casa", False),
        ("", False),
    ],
)
def test_a_transcript_is_flagged_for_a_name_but_not_for_an_ordinary_word(text, expected):
    assert NAMES.in_text(text) == expected


@pytest.mark.parametrize("label", ["Sandra Quieta", "Winarno", "ana", "ANA RUIZ", "Li", "王小明"])
def test_names_are_personal(label):
    assert is_personal_name(label)


@pytest.mark.parametrize(
    "label",
    ["", "S1", "A", "SP2", "Speaker 1", "Hablante A", "interviewer", "J.M.", "ABC", "tx", "spkB"],
)
def test_labels_are_not(label):
    assert not is_personal_name(label)


def test_only_a_full_name_links_sessions():
    labels = ["Sandra Quieta", "Sandra_Quieta", "Sandra", "Sandra Q.", "Old Woman", "S1"]

    assert [is_full_name(label) for label in labels] == [True, True, False, False, False, False]


@given(st.lists(st.from_regex("[BKM][aeéo][lmn][aiu]ŋ?x", fullmatch=True), min_size=1, max_size=3))
def test_every_name_is_found_however_it_is_joined(parts):
    names = Names([" ".join(parts)])

    assert all(names.in_path(f"x/{joint.join(parts).lower()}01.wav") for joint in ("", "_", "-"))
    assert names.in_text(f"so, {parts[-1]}!")
