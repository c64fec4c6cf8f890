"""Printing text that may come from users' files."""

import re

import click

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def plain(text: str) -> str:
    """A file or tier name cannot move the cursor or recolour the terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def say(text: str = "", bold: bool = False, err: bool = False) -> None:
    click.secho(plain(text), bold=bold or None, err=err)
