"""Markers of erasing that has begun. One outlasts a kill, and the next start finishes its work."""

from corpus import home
from corpus.pipeline.errors import writing

SCRUB = "scrub"  # the database's free pages hold deleted text
BACKUPS = "backups"  # those in the home hold what has been deleted


def mark(*names: str) -> None:
    """Call it before the change that calls for the work, holding the `erase` lock."""
    with writing(home.folder() / "unfinished"):
        for name in names:
            (home.subfolder("unfinished") / name).touch()


def is_marked(name: str) -> bool:
    return (home.folder() / "unfinished" / name).exists()


def clear(name: str) -> None:
    (home.folder() / "unfinished" / name).unlink(missing_ok=True)


def clear_traces() -> None:
    """Scrub the database and renew the backups, if they are marked. Not inside a transaction."""
    from corpus import backups
    from corpus.removal.scrubbing import scrub

    with home.lock("erase"):
        for name, work in ((SCRUB, scrub), (BACKUPS, backups.renew_those_in_home)):
            if is_marked(name):
                work()
                clear(name)
