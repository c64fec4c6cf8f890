"""The installed command, with its real workers, broker and web server."""

import os
import re
import shutil
import subprocess
import sysconfig
from contextlib import contextmanager
from pathlib import Path

import pytest

from benchmarks.trials.site import servers_for
from tests.builders.archive import RIGHTS


class Command:
    def __init__(self, home, cwd):
        self.environment = os.environ | {"TIERCEL_HOME": str(home)}
        self.cwd = cwd
        self.program = Path(sysconfig.get_path("scripts")) / "tiercel"

    def start(self, *arguments, **options):
        return subprocess.Popen(
            [self.program, *map(str, arguments)],
            env=self.environment,
            cwd=self.cwd,
            stdout=subprocess.PIPE,
            stderr=options.pop("stderr", subprocess.PIPE),
            encoding="utf-8",
            **options,
        )

    def run(self, *arguments, input=None, **options):
        with self.start(*arguments, stdin=subprocess.PIPE, **options) as process:
            try:
                output, errors = process.communicate(input, timeout=180)
            finally:
                process.kill()
        assert "Traceback" not in errors
        return subprocess.CompletedProcess(arguments, process.returncode, output, errors)

    def building(self, archive, out, workers=1):
        flags = [f"--{name}={value}" for name, value in RIGHTS.items()]
        return ["build", archive.path, "--out", out, "--workers", workers, *flags]

    @contextmanager
    def serving(self, command):
        """Yields the link that signs the user in."""
        with self.start(command, "--port", 0, "--no-open", stderr=subprocess.STDOUT) as server:
            try:
                yield next(line.strip() for line in server.stdout if re.match("http://", line))
            finally:
                server.terminate()
            assert "Traceback" not in server.stdout.read()


@pytest.fixture
def tiercel(home, tmp_path):
    return Command(home, tmp_path)


@pytest.fixture(scope="session")
def servers():
    """PostgreSQL and Redis."""
    with servers_for("postgresql") as running:
        yield running


@pytest.fixture
def browser():
    """One for each test, since Django refuses queries while Playwright's loop runs."""
    from playwright.sync_api import sync_playwright

    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    assert program, "Install Chromium, or name its program in the CHROMIUM variable."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
