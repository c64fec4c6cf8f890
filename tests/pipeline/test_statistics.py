from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline import histograms, resources
from corpus.pipeline.coverage import SHIPPED, parse_codes
from corpus.pipeline.errors import Refusal
from corpus.pipeline.histograms import MEASURES, Range
from corpus.pipeline.lexicon import count_text, inventory

values = st.one_of(st.integers(-10, 70), st.floats(-10, 70))


@given(st.sampled_from(MEASURES), values, st.none() | values, st.none() | values)
def test_a_value_lies_in_one_bin_which_every_range_that_holds_it_asks_for(
    measure, value, least, below
):
    counts = histograms.histogram_of([[value if one is measure else None for one in MEASURES]])
    wanted = Range(least, below)

    assert [
        within.holds(value) for within, count in histograms.by_range(counts, measure) if count
    ] == [True]
    assert measure.bins_within(wanted) & histograms.bins_in_use(counts) or not wanted.holds(value)


def test_speaking_rate_counts_letters_and_not_their_marks():
    assert histograms.speaking_rate("sɛ̀ ngá!", 500) == 10
    assert histograms.speaking_rate("", 500) is None


def test_words_keep_their_tone_glottal_stops_and_hyphens():
    words, graphemes = count_text(["Ngá, ngà… k'a-ha' 12", "ngá (sɛ̀)"])

    assert words == {"ngá": 2, "ngà": 1, "k'a-ha'": 1, "sɛ̀": 1}
    assert (graphemes["ɛ̀"], graphemes["g"], graphemes["N"], graphemes[" "]) == (1, 3, 1, 0)


def test_rare_and_look_alike_characters_are_pointed_out():
    found = {
        one.text: one for one in inventory({"a": 900, "ɛ́": 300, "έ": 40, "а": 1, "A": 1, "q": 2})
    }

    assert {text for text, one in found.items() if one.is_rare} == {"а", "q"}
    assert (found["έ"].looks_like, found["а"].looks_like, found["q"].looks_like) == (
        ("ɛ́",),
        ("a",),
        (),
    )
    assert found["а"].names == "U+0430 CYRILLIC SMALL LETTER A"


def test_resource_bins_follow_the_paper():
    assert [resources.bin_of(hours) for hours in (20.1, 20, 10, 9.9, 0)] == [
        "high",
        "middle",
        "middle",
        "low",
        "",
    ]


def test_pivots_are_spread_over_bins_codes_and_families():
    candidates = [
        resources.Candidate(
            f"l{n}", f"family {n % 41}", n % 5 > 0, resources.BINS[n % 3], test_ms=n
        )
        for n in range(300)
    ]

    chosen = [one for one in candidates if one.code in resources.pivots(candidates)]

    assert Counter(one.bin for one in chosen) == dict.fromkeys(resources.BINS, 10)
    assert sum(one.has_iso_code for one in chosen) == 15
    assert len({one.family for one in chosen}) == 30
    assert candidates[0] not in chosen  # it has no test set


def test_a_models_list_is_read_as_model_cards_print_it():
    assert parse_codes('["fr", "MDW_Latn"]\n- abui1241; pt-BR') == ["abz", "fra", "mdw", "por"]
    assert {"haw", "cmn", "swh"} <= SHIPPED["Whisper"]
    with pytest.raises(Refusal, match="french"):
        parse_codes("French")
