"""Each page's commands, run in order on a tiny archive, with this process as the only worker.

Placeholders for paths, such as FOLDER, are left as they are, and name the test's own files.
"""

import csv
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from corpus.jobs import queue, sweeper
from corpus.models import Job
from tests.builders.archive import ArchiveFolder, released
from tests.builders.manual import PAGES, commands_in
from tests.builders.runs import lines_of
from tests.builders.systems import permit_synthesis
from tiercel import startup
from tiercel.cli import main
from tiercel.crew import Crew

# A command that has one of these phrases is only parsed. Every other one is run.
ONLY_PARSED = {
    "it downloads a model, or needs one that was trained": (
        "tiercel models",
        "tiercel draft",
        "tiercel probe",
        "tiercel train asr",
        "tiercel train test",
        "tiercel train pseudo-labels",
        "tiercel synthesis train",
        "tiercel synthesis score",
        "--aligner",
    ),
    "it runs until it is stopped": ("tiercel demo", "tiercel serve", "tiercel worker"),
    "it needs a server": ("tiercel health", "tiercel move-to-postgresql"),
}

STAND_INS = {
    "CODE": ["mdw"],
    "LEVEL": ["open"],
    "LICENCE": ["CC BY-NC 4.0"],
    "/archive": ["FOLDER"],  # as a container sees it
    "/releases/main": ["DIR"],
    # The preset wants five hours of clean speech.
    "--preset": ["--min-hours=0", "--min-snr=-15", "--min-c50=-15", "--preset"],
}


def write_archive(path):
    archive = ArchiveFolder(path)
    for number, name in enumerate(["story", "song", "talk"]):
        archive.session(f"mboshi/{name}", {"tx@S1": lines_of(number)})


def write_hypotheses(path):
    with Path("test-clips.csv").open(encoding="utf-8") as file:
        ids = [row["id"] for row in csv.DictReader(file)]
    path.write_text("".join(f"{one},ngá lédi\n" for one in ids), encoding="utf-8")


# What a reader brings. Each is made when a command first names it.
FILES = {
    "FOLDER": write_archive,
    "TEST_SET": Path.mkdir,
    "theirs.csv": write_hypotheses,
    "ours.csv": write_hypotheses,
    "their-speech": Path.mkdir,
    "removed.txt": lambda path: path.write_text(released(Path("RELEASE"))[0]["id"]),
}


@pytest.fixture
def working_folder(django_db_reset_sequences, home, tmp_path, monkeypatch):
    worker = sweeper.register("test")

    def work(_crew):
        while job := Job.objects.filter(state="waiting").order_by("pk").first():
            queue.perform(job.pk, worker)

    monkeypatch.setattr(Crew, "start", lambda _crew: None)
    monkeypatch.setattr(Crew, "tend", work)
    monkeypatch.setattr(startup, "set_up_django", lambda: None)
    monkeypatch.setattr(startup, "open_database", lambda: None)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.chdir(tmp_path)


def is_only_parsed(words):
    line = f"tiercel {' '.join(words)} "
    return any(f"{phrase} " in line for phrases in ONLY_PARSED.values() for phrase in phrases)


def parse(words):
    """Raises `UsageError` as the real command would, before it does anything."""
    command = main
    while isinstance(command, click.Group):
        _, command, words = command.resolve_command(click.Context(command), words)
    command.make_context(command.name, words)


def run(words):
    words, output = (words[:-2], words[-1]) if ">" in words else (words, None)
    for name in FILES.keys() & words:
        if not Path(name).exists():
            FILES[name](Path(name))

    if is_only_parsed(words):
        parse(words)
        return

    result = CliRunner().invoke(main, words, input="a long password\n", catch_exceptions=False)
    assert result.exit_code == 0, f"tiercel {' '.join(words)}\n{result.output}"
    if output:
        Path(output).write_text(result.stdout, encoding="utf-8")


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if commands_in(text)])
def test_the_commands_on_a_page_work_in_order(page, working_folder, caplog):
    for words in commands_in(PAGES[page]):
        if "synthesis" in words:
            permit_synthesis()
        run([part for word in words for part in STAND_INS.get(word, [word])])

    assert not caplog.text


@pytest.mark.parametrize("words", [["serve", "--prot", "1"], ["train", "asr", "DIR"], ["trian"]])
def test_a_mistake_in_a_command_that_is_only_parsed_is_found(words):
    with pytest.raises(click.UsageError):
        parse(words)


def test_commands_are_found_after_other_words_and_across_lines():
    page = '```sh\nuv run tiercel a \\\n  "b c"  # why\nT=$(tiercel d)\n```\n`tiercel e`\n'

    assert commands_in(page) == [["a", "b c"], ["d"]]
