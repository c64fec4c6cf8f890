"""The ways in which work stops for a reason that the user can mend."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class BadFile(Exception):
    """One input file cannot be used. It costs that file only.

    The message is the cause as a sentence for the user. It leaves out the file's name, which
    the caller adds, and never quotes a transcript.
    """


class Refusal(Exception):
    """What was asked cannot be done. The message is for the user, and says what to change."""


class CannotWrite(Refusal):
    """Tiercel's own output could not be stored, as on a full disk. It stops the build."""


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Name `path` and the cause when the block fails to store it."""
    try:
        yield
    except OSError as error:
        raise CannotWrite(f"Cannot write {path}: {error.strerror or error}.") from error
