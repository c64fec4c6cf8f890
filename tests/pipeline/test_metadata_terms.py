import pytest

from corpus.pipeline.metadata.access import parse_access, recognise_licence, strictest_licence
from corpus.pipeline.metadata.domains import DOMAINS, domain_of, is_mapped


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("O: fully open", "open"),
        (" OPEN. ", "open"),
        ("U", "user"),
        ("Level 1", "user"),
        ("S: open to subscribers", "closed"),
        ("Level 3", "closed"),
        ("Restricted", "closed"),
        ("Fermé", "closed"),
        ("open?", None),
        ("not open", None),
        ("Open after 2040", None),
        ("1", None),
        ("", None),
    ],
)
def test_only_certain_access_terms_are_recognised(text, level):
    assert parse_access(text) == level


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("cc-by-nc-sa-4.0", "CC BY-NC-SA 4.0"),
        ("Creative Commons Attribution-NoDerivatives 4.0 International", "CC BY-ND 4.0"),
        ("CC BY 4.0 (https://creativecommons.org/licenses/by/4.0/)", "CC BY 4.0"),
        ("http://creativecommons.org/publicdomain/zero/1.0/", "CC0 1.0"),
        ("CC BY or CC BY-NC", None),
        ("not CC BY", None),
        ("All rights reserved", None),
    ],
)
def test_a_standard_licence_is_recognised_and_prose_is_not(text, name):
    assert recognise_licence(text) == name


def test_of_two_licences_the_one_that_allows_less_counts():
    assert strictest_licence(["CC BY-SA 4.0", "Open", "CC BY-NC 4.0", "CC0"]) == "CC BY-NC 4.0"


@pytest.mark.parametrize(
    ("genre", "domain"),
    [
        ("Elicitation", "Elicited"),
        ("interactive_discourse", "Conversational"),
        ("Discourse: Narrative", "Narrative"),
        ("Oral history interview", "Interview"),
        ("Frog story", "Elicited"),
        ("Récit de vie", "Narrative"),
        ("canción", "Song/Chant"),
        ("Сказка", "Narrative"),
        ("Narrative; Song", "Mixed"),
        ("Narrative, procedural", "Narrative"),
        ("child speech", "Others"),
        ("non-elicited", "Others"),
        ("", "Others"),
    ],
)
def test_genres_map_to_domains(genre, domain):
    assert domain_of(genre) == domain


def test_each_of_the_eleven_domains_maps_to_itself():
    assert len(DOMAINS) == 11
    assert tuple(map(domain_of, DOMAINS)) == DOMAINS


def test_an_admins_table_extends_and_overrides_the_built_in_one():
    extra = {"tuturan": "Narrative", "Song": "Ceremonial"}

    assert [domain_of(genre, extra) for genre in extra] == ["Narrative", "Ceremonial"]
    assert [is_mapped("tuturan"), is_mapped("tuturan", extra)] == [False, True]
    assert is_mapped("Procedural")
