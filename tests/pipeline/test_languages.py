import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.languages import LanguageClaim, Resolution, by_code, resolve, search


def code(*fields, **named):
    language = resolve(LanguageClaim(*fields, **named)).language
    return language and language.code


def candidates(*fields):
    return {language.code for language in resolve(LanguageClaim(*fields)).candidates}


@pytest.mark.parametrize(
    "name", ["Mboshi", "MBOSI", "mbochi", "mdw", "mbos1242", "Mboshi (mdw)", "mdw: Embosi"]
)
def test_aliases_and_codes_map_to_one_identifier(name):
    assert code(name) == "mdw"


def test_a_language_comes_with_its_family_place_and_endangerment():
    language = by_code("mdw")

    assert (language.glottocode, language.family) == ("mbos1242", "Atlantic-Congo")
    assert (round(language.latitude), round(language.longitude)) == (-1, 16)
    assert language.endangerment == "Vulnerable"
    assert by_code("no such code") is None


def test_a_shared_name_waits_until_a_code_settles_it():
    assert code("Ainu") is None
    assert candidates("Ainu") == {"ain", "aib"}
    assert code("Ainu", "ISO639-3:ain") == "ain"


def test_a_familys_name_waits_for_one_of_its_languages():
    assert code("Zapotec") is None
    assert code("Zapotec", "zai") == code("Zapotec, Isthmus") == "zai"


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (("Mboshi", "abz"), {"mdw", "abz"}),
        (("", "abz", "mbos1242"), {"mdw", "abz"}),
        (("Mboshi", "mdww"), {"mdw"}),
        (("ASL",), {"asl"}),
    ],
)
def test_a_contradiction_or_a_guess_waits_for_a_person(fields, expected):
    assert code(*fields) is None
    assert candidates(*fields) == expected


def test_varieties_are_never_merged():
    assert code("Miyako", "mvi") == "mvi"
    assert code("Irabu-Jima", "mvi") == code("Miyako", variety="Irabu-Jima") == "irab1238"
    assert code("Miyako (Upper valley)") == code("mvi", variety="upper valley")
    assert code("mvi", variety="upper valley") == "mvi-upper-valley"


def test_a_dialect_inherits_its_family_but_no_iso_code():
    dialect = by_code("irab1238")

    assert (dialect.family, dialect.iso639_3) == ("Japonic", "")


def test_no_iso_code_is_forced():
    assert code("Not in any catalogue") == "x-not-in-any-catalogue"
    assert code("Abui", "mis") == "x-abui"
    assert by_code("oldk1249").iso639_3 == ""


@pytest.mark.parametrize("fields", [(), ("und",), ("mul",), ("Undetermined", "und"), ("", "qaa")])
def test_a_claim_of_no_language_has_no_candidates(fields):
    assert resolve(LanguageClaim(*fields)) == Resolution(None)


def test_unknown_names_in_other_scripts_stay_apart():
    assert len({code("ภาษาใหม่"), code("ภาษาเก่า"), code("новоязычный")}) == 3


@given(st.text(max_size=60), st.text(max_size=10))
def test_every_code_is_a_safe_folder_name(name, variety):
    found = code(f"zq{name}", variety=variety)

    assert found is None or re.fullmatch("[a-z0-9]+(-[a-z0-9]+)*", found)


def test_reserved_words_are_never_codes():
    assert [code("default"), code("labelled")] == ["x-default", "x-labelled"]


def test_sign_languages_are_known_with_or_without_a_catalogue_entry():
    names = ["ase", "Kata Kolok", "Hilltop Sign Language", "Abui"]

    assert [resolve(LanguageClaim(n)).language.is_sign for n in names] == [True, True, True, False]


def test_search_puts_codes_and_whole_names_first():
    assert search("mdw", 5)[0].code == "mdw"
    assert {language.code for language in search("ainu", 2)} == {"ain", "aib"}
    assert search("a%z", 5) == search(" ", 5) == []
