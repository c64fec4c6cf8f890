import numpy as np
import pytest

from corpus.pipeline.contact.kinship import Kin, kin_of
from corpus.pipeline.contact.spoken import Ear, heard_part
from corpus.pipeline.errors import Refusal
from corpus.pipeline.settings import load_settings
from corpus.pipeline.spans import Span

CODES = ["en", "fr", "yo", "sw", "cy"]
MBOSHI = kin_of("mdw", "Mbosi")

ENGLISH = [0.95, 0.01, 0.005, 0.005, 0.03]
ACCENTED = [0.3, 0.01, 0.005, 0.005, 0.68]
FRENCH = [0.01, 0.92, 0.03, 0.03, 0.01]
OWN = [0.01, 0.01, 0.6, 0.37, 0.01]


def around(probabilities, count, spread=0.5):
    logits = np.log(probabilities) + np.random.default_rng(0).normal(0, spread, (count, 5))
    return np.exp(logits) / np.exp(logits).sum(1, keepdims=True)


def found(planted, others, kin=MBOSHI, ms=2000):
    rows = np.log([*planted, *others]).astype(np.float32)
    heard = Ear(rows, CODES, ["English", "French", "Russian"], kin).foreign(rows, [ms] * len(rows))
    return {number: one.language for number, one in heard.items()}


def test_contact_languages_stand_out_from_what_a_language_is_usually_taken_for():
    heard = found([ENGLISH, ACCENTED, FRENCH], around(OWN, 100))

    assert heard == {0: "English", 1: "English", 2: "French"}


def test_a_brief_segment_needs_a_surer_answer():
    likely = [0.01, 0.8, 0.02, 0.02, 0.15]

    assert found([likely], around(OWN, 100), ms=4000) == {0: "French"}
    assert found([likely], around(OWN, 100), ms=1500) == {}


def test_with_few_segments_only_a_sure_answer_counts():
    assert found([ENGLISH, ACCENTED], around(OWN, 10)) == {0: "English"}


def test_a_language_that_is_steadily_taken_for_french_is_not_flagged_as_french():
    frenchlike = around([0.01, 0.4, 0.3, 0.28, 0.01], 200, spread=1)
    assert (frenchlike[:, 1] > 0.8).sum() == 5

    assert found([ENGLISH, FRENCH], frenchlike) == {0: "English"}


def test_half_of_a_collection_may_be_prompts():
    assert list(found(around(ENGLISH, 50), around(OWN, 50))) == list(range(50))


@pytest.mark.parametrize("kin", [MBOSHI, Kin()])
def test_a_collection_in_english_has_only_other_languages_flagged(kin):
    french = [0.0001, 0.9996, 0.0001, 0.0001, 0.0001]

    assert found([french], around(ENGLISH, 100), kin) == {0: "French"}


def test_a_creole_is_not_flagged_as_the_language_that_gave_its_words():
    assert found([ENGLISH, FRENCH], around(OWN, 100), kin_of("hat", "Haitian")) == {0: "English"}


def test_the_middle_of_a_long_segment_is_heard():
    assert heard_part(Span(1000, 31_000)) == Span(11_000, 21_000)
    assert heard_part(Span(1000, 4000)) == Span(1000, 4000)


def test_languages_are_named_in_any_case_and_a_wrong_name_is_refused(tmp_path):
    path = tmp_path / "settings.toml"
    path.write_text("[contact]\nlanguages = ['swahili ', 'ENGLISH']")
    assert load_settings(path).contact.sought == ["English", "Swahili"]

    path.write_text("[contact]\nlanguages = ['Englsh']")
    with pytest.raises(Refusal, match="'Englsh' is not among the languages English, French"):
        load_settings(path)
