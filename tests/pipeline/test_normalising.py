import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.normalising import DEFAULT_RULES, RULES, normalise

WORDS = [
    "ngá",
    "kʰv̩˧˥",
    "ma33",
    "ni1-xi3=a2",
    "ka:túks",
    "a'htín",
    "'a'a",
    "/o/oodú",
    "!Xóõ",
    "ǀxam",
    "||ae",
    "ꜜbá",
    "qwæ˩~qwæ˩",
    "ka?a",
    "3ei'",
    "x",
    "10:30",
    "1.50",
    "हिन्दी",
    "می\u200cروم",
]
MARKUP = ["[01.17]", "(1:02:03.5)", "(.)", "(0.4)", "<p:>", "/", "[laughs]", "((a b))", "xxx", "\n"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("mar [01.17]", "mar"),
        ("[00:12-00:15]wa lá[1:02]mo", "wa lá mo"),
        ("00:01:23.400 wa", "wa"),
        ("wa \x151200_3400\x15", "wa"),
        ("wa (-) lá °hh [1.5 s] mo | ni", "wa lá mo ni"),
        ("wa [laughter].", "wa."),
        ("wa[laughs] {noise} <cough> *sighs* &=laughs lá", "wa lá"),
        ("wa (unintelligible) [sic] [note: a loan] [dog barks] lá", "wa lá"),
        ("wa（笑）lá <<ui>>", "wa lá"),
        ("wa [?] lá(?) [...] ??? mo", "wa lá mo"),
        ("(wa lá) mo", "wa lá mo"),
        ("cuan[do querés q]ue", "cuando querés que"),
        ("xi(3) ma (33) a(x) wa [˥]", "xi3 ma 33 ax wa ˥"),
        ("<wa˧>[lá˩]", "wa˧ lá˩"),
        ("<<f>SÍ> <<wa lá>>", "SÍ wa lá"),
        ("<ayn b{t", "<ayn b{t"),
        ("«Wa, lá?»\r\n\u2028mo\t\xa0ni\ufeff", "«Wa, lá?» mo ni"),
        ("[00:12] (laughs)", ""),
    ],
)
def test_the_default_rules_drop_markup_and_keep_what_was_said(text, expected):
    assert normalise(text, DEFAULT_RULES) == expected


@given(st.lists(st.sampled_from(WORDS + MARKUP)))
def test_words_and_their_tones_outlast_any_markup_round_them(parts):
    words = [unicodedata.normalize("NFC", one) for one in parts if one in WORDS]

    assert normalise(" ".join(parts), DEFAULT_RULES).split() == words


@given(st.text(), st.lists(st.sampled_from(list(RULES))))
def test_any_text_becomes_one_line_in_nfc_whatever_the_order_of_the_rules(text, rules):
    line = normalise(text, rules)

    assert line == " ".join(line.split()) == unicodedata.normalize("NFC", line)
    assert line == normalise(text, rules[::-1])


def test_each_rule_does_to_its_example_what_its_label_says():
    assert {name: normalise(rule.example, [name]) for name, rule in RULES.items()} == {
        "time_stamps": "ka:túks mar",
        "pauses": "ngá wa lá mo",
        "comments": "ngá wa",
        "not_made_out": "ngá wa",
        "square_brackets": "ngá wa",
        "round_brackets": "ngá wa",
        "brackets": "ngá walá mo",
        "morpheme_breaks": "murakara aparagimunu",
        "punctuation": "Ngá wa",
        "lower_case": "ngá wa",
    }


def test_dropping_punctuation_keeps_clicks_stops_and_length():
    assert normalise('"!Xóõ ka?a, wa: a\'!" — lá.', ["punctuation"]) == "!Xóõ ka?a wa: a' lá"


@given(
    st.lists(
        st.sampled_from(WORDS + MARKUP) | st.text("ah1 .:°x*?/#&=-<>[](){}（）【】⟨⟩«…", max_size=4)
    )
)
def test_a_rule_leaves_alone_any_line_that_has_none_of_its_signs(parts):
    for rule in RULES.values():
        line = rule.signs.sub("", " ".join(parts))

        assert rule.apply(line) == line
