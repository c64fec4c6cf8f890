from experiments.runs.cards import iso_codes


def test_a_models_card_lists_only_language_codes_that_the_hub_takes():
    assert iso_codes(["mdw-olee", "mdw", "x-river", "abui1241", "fra"]) == ["fra", "mdw"]
