import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.checks.confidence import band
from corpus.pipeline.checks.settings import CheckSettings
from corpus.pipeline.contact.kinship import CONTACTS, Kin, kin_of
from corpus.pipeline.contact.written import foreign_lines
from corpus.pipeline.languages import belongs_to
from corpus.pipeline.tiers.contact_languages import BY_SCRIPT, FUNCTION_WORDS

MBOSHI = kin_of("mdw", "Mbosi")
OWN = ["ngá lédi bána bakóló", "wa áyéε ó mbóa ya tsúsu", "bísí léwa sωndω ásí"] * 4


def judged(text, others=OWN, kin=MBOSHI):
    found = foreign_lines([text, *others], kin).get(0)
    return found and (found.language, [text[start:end] for start, end in found.places])


@pytest.mark.parametrize(
    ("text", "language", "words"),
    [
        ("How do you say 'mbóa'?", "English", ["How", "do", "you", "say"]),
        ("L’enfant a bu l'eau", "French", ["L’", "enfant", "a", "l'", "eau"]),
        ("¿Cómo se dice cocodrilo?", "Spanish", ["Cómo", "se", "dice"]),
        ("Você não pescou?", "Portuguese", ["Você", "não"]),
        ("Dia sudah mandi", "Indonesian", ["Dia", "sudah"]),
        ("Как это называется?", "Russian", ["Как", "это"]),
        ("İnek çok büyük değil", "Turkish", ["çok", "değil"]),
        ("这个怎么说？", "Chinese", ["这个怎么说"]),
    ],
)
def test_a_prompt_is_found_with_the_words_that_show_it(text, language, words):
    assert judged(text) == (language, words)


@pytest.mark.parametrize(
    "text",
    [
        "porque",
        "ngá lédi parce bakóló",
        "okay okay okay",
        "wa áyéε ó mbóa ya tsúsu bísí léwa and then",
        "ngá lédi [she points at the river]",
        "ngá lédi 茶",
    ],
)
def test_loans_and_comments_do_not_make_a_line_foreign(text):
    assert judged(text) is None


def test_words_that_the_language_has_borrowed_show_nothing():
    borrowing = [*OWN, *["pero ngá lédi", "entonces bána bakóló"] * 2]

    assert judged("pero entonces kombo") == ("Spanish", ["pero", "entonces"])
    assert judged("pero entonces kombo", borrowing) is None


@pytest.mark.parametrize(
    ("code", "name"),
    [("eng", "English"), ("jam", "Jamaican"), ("bis-santo", "Santo"), ("x-a", "Palm English")],
)
def test_a_language_is_not_foreign_to_itself_or_its_relatives(code, name):
    assert judged("where is the dog", kin=kin_of(code, name)) is None
    assert judged("où est le chien", kin=kin_of(code, name))[0] == "French"


@pytest.mark.parametrize(
    ("code", "name", "source"),
    [("msa", "Malay", "Indonesian"), ("crg", "Heritage Michif", "French")],
)
def test_a_macrolanguage_or_a_mixed_one_is_kin_to_the_source_of_its_words(code, name, source):
    assert source in kin_of(code, name).relatives


def test_a_creole_that_no_catalogue_lists_is_not_flooded():
    creole = [
        "dem pikni go a maakit",
        "di man dem go down a riva",
        "mi no si dem pikni",
        "im come back wid di fish",
        "di uman no come",
        "dem tek di fish go home",
        "im a go tell di man",
        "mi back a hat mi",
        "di man riich",
        "pikni waan fish",
    ] * 5

    assert foreign_lines(creole, kin_of("x-patwa", "Patwa")) == {}


def test_prompts_may_be_half_of_a_collection_whose_language_is_known():
    elicited = [*OWN, *["she went to the river"] * len(OWN)]

    assert list(foreign_lines(elicited, MBOSHI)) == list(range(12, 24))
    assert foreign_lines(elicited, Kin()) == {}


def test_a_collection_that_is_all_in_one_contact_language_is_left_alone():
    assert foreign_lines(["she went to the river", "and then she swam"], MBOSHI) == {}


def test_a_script_that_the_language_is_written_in_shows_nothing():
    assert judged("ไปไหนมา", ["กวยเจาดุง", "ไฮเจาเดีย", "กะมอล", *OWN[:2]]) is None


def test_every_listed_language_has_its_branch_in_the_tree():
    assert CONTACTS.keys() == {*FUNCTION_WORDS, *BY_SCRIPT.values()}
    assert [name for name, one in CONTACTS.items() if not belongs_to(one.branch, one.branch)] == []


def test_suspicions_together_never_reject_a_segment():
    assert band(["contact_text", "contact_speech", "too_much_text"], CheckSettings()) == "review"


@given(
    st.lists(st.sampled_from(["The", "l'eau", "İ", "'was'", "(is)", "ß", "Σ", "est,"]) | st.text())
)
def test_places_lie_in_order_within_the_text(words):
    text = " ".join(words)

    for _, places in foreign_lines([text, *OWN * 50], MBOSHI).values():
        ends = [end for place in places for end in place]
        assert ends == sorted(ends)
        assert ends[-1] <= len(text)
