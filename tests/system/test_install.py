"""What a user gets from the wheel, away from the checkout."""

import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

from tests.builders.archive import released

ROOT = Path(__file__).parents[2]


def test_the_wheel_runs_the_main_job_and_serves_pages_without_torch(
    tiercel, archive, out, tmp_path
):
    def uv(*arguments):
        command = [shutil.which("uv"), *arguments]
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    uv("build", "--quiet", ROOT, "--out-dir", tmp_path / "dist")  # by way of the source archive
    uv("venv", "--quiet", "--python", sys.executable, "fresh")
    [wheel] = (tmp_path / "dist").glob("*.whl")
    uv("pip", "install", "--quiet", "--python", "fresh", wheel, "-c", ROOT / "constraints.txt")
    assert "torch" not in uv("pip", "freeze", "--python", "fresh")

    [tiercel.program] = (tmp_path / "fresh").glob("*/tiercel*")
    archive.session("frog")
    assert tiercel.run(*tiercel.building(archive, out)).returncode == 0
    assert len(released(out)) == 3

    with tiercel.serving("demo") as link:
        for name in ("tiercel.css", "bundled/main.js", "bundled/gentium-plus.ttf"):
            address = link.replace("/sign-in/", f"/static/{name}")
            with urllib.request.urlopen(address) as response:
                assert response.url == address
