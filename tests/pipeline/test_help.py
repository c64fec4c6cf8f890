import json

import pytest
from click.testing import CliRunner

from tiercel.cli import main


@pytest.mark.parametrize("group", [[], ["train"], ["synthesis"]])
def test_help_lists_each_command_with_its_whole_first_sentence(group):
    commands = (main.commands[group[0]] if group else main).commands

    printed = CliRunner().invoke(main, [*group, "--help"]).output

    listed = printed.partition("Options:")[2]
    assert "..." not in listed
    assert [name for name in commands if f"\n  {name} " not in listed] == []


def test_a_choice_may_be_typed_in_capitals(archive):
    archive.transcript("frog.eaf")

    done = CliRunner().invoke(main, ["tiers", str(archive.path), "--format", "JSON"])

    assert json.loads(done.stdout)[0]["decision"] == "accept"
