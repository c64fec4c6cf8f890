"""Hatch's build hook: make the files that ship in the wheel but are not ours to commit."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SCRIPTS = ("pages.py", "vad_model.py", "language_index.py", "translations.py")


class BundlingHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        folder = Path(self.root, "bundling")
        running = {name: subprocess.Popen([sys.executable, folder / name]) for name in SCRIPTS}
        if failed := [name for name, process in running.items() if process.wait()]:
            raise RuntimeError(f"Bundling failed in {', '.join(failed)}.")
