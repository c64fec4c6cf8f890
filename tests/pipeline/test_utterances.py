import pytest

from corpus.pipeline.annotations.model import Utterance
from corpus.pipeline.annotations.placeholders import is_placeholder
from corpus.pipeline.annotations.read import read_annotations
from corpus.pipeline.annotations.utterances import utterances
from corpus.pipeline.spans import Span
from tests.builders.eaf import EafTier, write_eaf

SPEECH = EafTier("tx", [(0, 1000, "ŋaru molo"), (1000, 2000, "<p:>"), (2000, 3000, "kuru")])


def yielded(folder, tiers, *names):
    return utterances(read_annotations(write_eaf(folder / "a.eaf", tiers)), *names)


def test_placeholders_come_back_marked_and_translations_attached(tmp_path):
    translation = EafTier("ft", ["the dog", "<p:>", "***"], parent="tx")
    assert yielded(tmp_path, [SPEECH, translation], "tx", "ft") == [
        Utterance(Span(0, 1000), "ŋaru molo", "the dog"),
        Utterance(Span(1000, 2000), "<p:>", is_placeholder=True),
        Utterance(Span(2000, 3000), "kuru"),
    ]


def test_an_independent_translation_is_attached_by_time(tmp_path):
    translation = EafTier("en", [(40, 500, "the"), (500, 1090, "dog"), (1950, 3100, "big")])
    found = yielded(tmp_path, [SPEECH, translation], "tx", "en")
    assert [each.translation for each in found] == ["the dog", "", "big"]


def test_a_translation_of_several_utterances_is_given_to_none(tmp_path):
    found = yielded(tmp_path, [SPEECH, EafTier("en", [(0, 3000, "the dog is big")])], "tx", "en")
    assert [each.translation for each in found] == ["", "", ""]


def test_a_word_tier_yields_whole_utterances(tmp_path):
    tiers = [EafTier("ref", [(0, 900, "1")]), EafTier("wd", [["ŋaru", "molo"]], parent="ref")]
    assert yielded(tmp_path, tiers, "wd") == [Utterance(Span(0, 900), "ŋaru molo")]


@pytest.mark.parametrize(
    "text",
    [
        "xxx",
        "XXX xxx.",
        "***",
        "<p:>",
        "%ignore%",
        "(0.5)",
        "1,25",
        "350 ms",
        "(.)",
        "(--)",
        "???",
        "((points))",
        "[laughs]",
        "(нрзб)",
        "<<fp>>",
        "0.",
        "&=laughs",
        "… [inaudible] xxx",
        "346",
        "BI_520",
        "°hh",
        "(H)",
        "Unintelligible.",
        "[background noise]",
        "[inaudible 01:20]",
        "0 [=! cries].",
    ],
)
def test_marks_without_words_are_placeholders(text):
    assert is_placeholder(text)


@pytest.mark.parametrize(
    "text",
    [
        *["ŋaru xxx", "[laŋa]", "(kuru)", "x", "xxa", "ʔ", "12", "<<fp>uh>", "ma55", "好", "wa"],
        *["1984", "[sil ka]", "no &=laughs", "noise", "hm", "\uf21a\uf21b", "300 kuru"],
    ],
)
def test_anything_with_a_word_is_speech(text):
    assert not is_placeholder(text)
