"""The manual names all that a user can type, and its links lead somewhere."""

import re

import click
import msgspec
import pytest

from corpus.pipeline.probing.settings import ProbeSettings
from corpus.pipeline.release.columns import columns
from corpus.pipeline.settings import Settings
from corpus.pipeline.training.settings import DecodingSettings, TrainingSettings
from corpus.pipeline.training.speech import SpeechSettings
from tests.builders.manual import PAGES, ROOT, code_blocks, prose
from tiercel.cli import main


def missing_from(page, names):
    return [name for name in names if not re.search(rf"(?<![\w-]){name}(?![\w-])", PAGES[page])]


def every_command(group=main, name="tiercel"):
    for word, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from every_command(command, f"{name} {word}")
        else:
            yield f"{name} {word}", command


def anchors(text):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)", prose(text), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = (ROOT / page).parent / path if path else ROOT / page
    return target.exists() and (not anchor or anchor in anchors(target.read_text(encoding="utf-8")))


def test_every_command_and_option_is_documented():
    commands = dict(every_command())
    options = {one.opts[0] for command in commands.values() for one in command.params}

    assert "tiercel train asr" in commands
    assert missing_from("docs/commands.md", commands) == []
    assert missing_from("docs/commands.md", [one for one in options if one[0] == "-"]) == []


def test_the_manual_names_no_option_that_is_gone():
    real = {name for _, command in every_command() for one in command.params for name in one.opts}
    named = set(re.findall(r"(?<![\w-])--\w[\w-]*", PAGES["docs/commands.md"]))

    assert named - real == {"--help", "--version"}


def test_every_setting_is_documented():
    tables = msgspec.to_builtins(Settings()).values()
    of_runs = (TrainingSettings, DecodingSettings, ProbeSettings, SpeechSettings)
    names = [name for table in tables for name in table]
    names += [name for settings in of_runs for name in settings.__struct_fields__]

    assert missing_from("docs/settings.md", [f"`{name}`" for name in names]) == []


def test_every_environment_variable_is_documented():
    packages = ("tiercel", "api", "frontend", "experiments", "review", "corpus")
    files = [file for package in packages for file in (ROOT / package).rglob("*.py")]
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    names = set(re.findall(r'environ\.get\("(\w+)"', source))

    assert "TIERCEL_HOME" in names
    assert missing_from("docs/settings.md", names) == []


def test_every_column_is_documented():
    assert missing_from("docs/formats.md", [f"`{one.name}`" for one in columns(Settings())]) == []


@pytest.mark.parametrize("example", code_blocks(PAGES["docs/settings.md"], "toml"))
def test_the_examples_of_settings_are_valid(example):
    assert msgspec.toml.decode(example, type=Settings) != Settings()


def test_every_link_leads_to_a_file_and_a_heading():
    links = [
        (page, link)
        for page, text in PAGES.items()
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(text))
    ]

    assert [link for link in links if not leads_somewhere(*link)] == []


def test_the_readme_leads_to_every_page():
    assert [page for page in PAGES if "/" in page and f"]({page})" not in PAGES["README.md"]] == []


def test_every_module_that_the_manual_runs_exists():
    named = set(re.findall(r"python (?:-m )?(benchmarks[\w./]*)", "".join(PAGES.values())))
    paths = [ROOT / name.removesuffix(".py").replace(".", "/") for name in named]

    assert paths
    assert [one for one in paths if not (one.is_dir() or one.with_suffix(".py").exists())] == []
