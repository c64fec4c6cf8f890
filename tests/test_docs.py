import re
from pathlib import Path

import msgspec

from corpus.pipeline.release.columns import columns
from corpus.pipeline.settings import Settings
from tiercel.cli import main

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}
MANUAL = "\n".join(PAGES.values())


def undocumented(names):
    return [name for name in names if not re.search(rf"(?<![\w-]){name}\b", MANUAL)]


def test_every_command_and_option_is_documented():
    options = [one.opts[0] for command in main.commands.values() for one in command.params]

    assert undocumented(f"tiercel {name}" for name in main.commands) == []
    assert undocumented(option for option in options if option.startswith("--")) == []


def test_every_setting_and_column_is_documented():
    tables = msgspec.to_builtins(Settings())

    assert undocumented(name for table in tables.values() for name in table) == []
    assert undocumented(f"`{column.name}" for column in columns(Settings())) == []


def test_every_link_leads_to_a_file():
    links = [
        path.parent / target
        for path, text in PAGES.items()
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    ]

    assert [link for link in links if not link.exists()] == []
