"""The manual's pages, and the commands in them."""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
}

_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def prose(text):
    return _BLOCK.sub("", text)


def code_blocks(text, language):
    return [code for its_language, code in _BLOCK.findall(text) if its_language == language]


def commands_in(text):
    """Each `tiercel` command's words, with any `> FILE`, and without what stands before it."""
    script = "".join(code_blocks(text, "sh")).replace("\\\n", " ")
    return [shlex.split(line, comments=True) for line in re.findall(r"\btiercel ([^)\n]+)", script)]
