import pytest

from corpus.pipeline.discovery import by_name, declared
from corpus.pipeline.tiers.rules import Rule, by_structure
from corpus.pipeline.tiers.scoring import RULES


def test_a_rule_that_a_module_only_imports_is_not_its_own():
    names = {rule.name for rule in declared(Rule, [by_structure])}

    assert by_structure.running_text is RULES["running_text"]
    assert "running_text" not in names
    assert "depends_on_text" in names


def test_a_name_that_is_taken_is_refused():
    with pytest.raises(ValueError, match="already a Rule named 'has_text'"):
        by_name([*RULES.values(), Rule("has_text", 1, "Again", bool)])
