import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.pipeline.errors import Refusal
from corpus.pipeline.search.forms import skeleton
from corpus.pipeline.search.patterns import Pattern
from corpus.pipeline.search.signatures import required_bits, signatures
from corpus.pipeline.text import nfc

LETTERS = "aAáÁbkɛ\u0301\u0300ŋŊßİıςσΣʰ⁵˥ˈʼ'’-., \t™…ﬁकि्한ที่بَ"
lines = st.text(LETTERS, min_size=1, max_size=12).map(nfc)
flags = st.booleans()


def found(text, line, mode="word", case=False, diacritics=False):
    place = Pattern(text, mode, case, diacritics).place_in(nfc(line))
    return place and nfc(line)[slice(*place)]


@pytest.mark.parametrize(
    ("text", "line", "options", "match"),
    [
        ("nga", "Ngá lédi", {}, "Ngá"),
        ("nga", "ngánga", {}, None),
        ("nga", "Ngá lédi", {"diacritics": True}, None),
        ("nga\u0301", "Ngá lédi", {"diacritics": True}, "Ngá"),
        ("nga", "Ngá lédi", {"case": True}, None),
        ("sɛ", "asɛ̀ ya", {"mode": "substring"}, "sɛ̀"),
        ("sɛ", "asɛ̀ ya", {"mode": "substring", "diacritics": True}, None),
        ("\u0300", "asɛ̀ ya", {"mode": "substring", "diacritics": True}, "ɛ̀"),
        ("wa  ye", "WÁ\nyé", {}, "WÁ\nyé"),
        ("eau", "de l’eau.", {}, "eau"),
        ("k'iche'", "kʼicheʼ", {}, "kʼicheʼ"),
        ("kha", "kʰa˥˩", {}, "kʰa˥˩"),
        ("jatta", "jˈatta", {}, "jˈatta"),
        ("forest", "the `forest'", {}, "forest"),
        ("میخواهم", "می\u200cخواهم", {}, "می\u200cخواهم"),
        ("a", "ma˥", {"mode": "substring", "diacritics": True}, "a"),
        (r".\u0301", "ba ká", {"mode": "regex", "diacritics": True}, "á"),
        ("s[ɛ́á]+$", "sɛ sá", {"mode": "regex", "diacritics": True}, "sá"),
        ("s[^ɛ́á]", "sá sɛ́ so", {"mode": "regex", "diacritics": True}, "so"),
        ("ngɛ", "ngɛ́", {"mode": "regex", "diacritics": True}, None),
        ("k[óé]l", "kel", {"mode": "regex"}, "kel"),
        ("strasse", "die Straße", {}, "Straße"),
        ("كتب", "هو كَتَبَ", {}, "كَتَبَ"),
        ("שלום", "שָׁלוֹם", {}, "שָׁלוֹם"),
        ("еще", "ЕЩЁ раз", {}, "ЕЩЁ"),
        ("क", "कि", {}, None),
        ("我们", "今天我们去", {"mode": "substring"}, "我们"),
        ("a.b", "axb", {"mode": "substring"}, None),
        (r"\bb\w+lo$", "bána bakóló", {"mode": "regex"}, "bakóló"),
        (r"\W\S", "a B", {"mode": "regex"}, " B"),
        ("k[óé]", "bako bakó", {"mode": "regex", "diacritics": True}, "kó"),
    ],
)
def test_a_match_is_traced_back_to_the_line_as_written(text, line, options, match):
    assert found(text, line, **options) == (match and nfc(match))


@pytest.mark.parametrize(
    "text",
    [
        "(",
        "a{99999999}",
        "((a{100}){100}){100}",
        "x" * 501,
        r"\p{Nope}",
        "(?:" * 19 + "ab" + ")+" * 19,
        "(?R)",
        "(?x)a",
        "[à-ÿ]",
        "ma˥+",
        r"\p{M}",
    ],
)
def test_a_bad_or_huge_expression_is_refused(text):
    with pytest.raises(Refusal):
        Pattern(text, "regex", False, False)


def test_an_expression_that_never_ends_is_stopped():
    with pytest.raises(TimeoutError):
        Pattern(r"(a|aa)+\d", "regex", False, False).is_in("a" * 80, seconds=0.02)


def test_an_expression_gives_the_index_the_letters_that_it_needs():
    needs = {r"\bkal[ao]ndis?": "kal", "ab|cd": "", "kIzlar": "zlar", r"a\w+mbóa$": "mboa"}

    assert {text: Pattern(text, "regex", False, False).skeleton for text in needs} == needs


def holds_in_index(pattern, line):
    stored = skeleton(f" {line} ")
    filters = signatures(stored, line)
    return pattern.skeleton in stored and all(
        int.from_bytes(filters[kind], "little") >> bit % (8 * len(filters[kind])) & 1
        for kind, bits in required_bits(pattern).items()
        for bit in bits
    )


def test_the_index_rules_out_other_letters_tones_and_capitals():
    def ruled_out(text, **counts):
        options = {"case": False, "diacritics": False} | counts
        wanted = required_bits(Pattern(text, "substring", **options))
        filters = signatures(skeleton(" ngá lédi "), "ngá lédi")
        return any(
            not filters[kind][bit // 8 % len(filters[kind])] >> bit % 8 & 1
            for kind in wanted
            for bit in wanted[kind]
        )

    assert [ruled_out(text) for text in ("Ngà", "gn", "ngal")] == [False, True, True]
    assert ruled_out("ngà", diacritics=True) and ruled_out("Nga", case=True)


@settings(max_examples=500)
@given(lines, st.data(), st.sampled_from(["word", "substring"]), flags, flags)
def test_the_index_never_hides_a_match(line, data, mode, case, diacritics):
    start = data.draw(st.integers(0, len(line) - 1))
    text = line[start : data.draw(st.integers(start + 1, len(line)))]
    try:
        pattern = Pattern(data.draw(st.sampled_from([text, text.upper()])), mode, case, diacritics)
    except Refusal:
        return

    assert holds_in_index(pattern, line) or not pattern.is_in(line, 1)


PIECES = [
    *"abkáɛ. ?*+^$|",
    "\u0301",
    "{0}",
    "{1,2}",
    "[ab]",
    "[^]a]",
    r"\w",
    r"\b",
    r"\.",
    "(a)",
    "(?:b)",
]


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=5),
    st.text("abkáɛ\u0301. ", max_size=6),
    flags,
)
def test_the_index_never_hides_a_match_of_an_expression(pieces, line, diacritics):
    try:
        pattern = Pattern("".join(pieces), "regex", False, diacritics)
    except Refusal:
        return

    assert holds_in_index(pattern, nfc(line)) or not pattern.is_in(nfc(line), 1)
