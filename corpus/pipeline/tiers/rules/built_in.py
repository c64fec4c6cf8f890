"""All the built-in rules, in the order in which their reasons are shown."""

from corpus.pipeline.tiers.rules import by_content, by_name, by_structure
from corpus.pipeline.tiers.rules.rule import Rule

_HAS_TEXT = Rule("has_text", 50, "It holds text with times", lambda tier: True, False)

RULES = (_HAS_TEXT, *by_name.rule, *by_content.rule, *by_structure.rule)
