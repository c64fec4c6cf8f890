"""Which of the checks that need a model are not running, and how to add them."""

from dataclasses import dataclass

from corpus import home
from corpus.statistics.portraits import visible_archives
from corpus.statistics.scope import Asker
from experiments import extra
from experiments.alignment.choice import aligner_for
from experiments.contact.switch import why_not_running

_HOW_TO_TURN_ON = "An admin can turn them on from the overview, or build with `--aligner default`."


@dataclass(frozen=True)
class NotRunning:
    what: str
    why: str
    how_to_add: str


def checks_not_running(user: Asker) -> list[NotRunning]:
    if not extra.is_installed():
        what = "Checks that listen with a model"
        return [NotRunning(what, "They need the `ml` extra.", extra.HOW_TO_ADD)]

    settings, found = home.settings(), []
    for archive in visible_archives(user).order_by("-pk"):
        if not aligner_for(archive, settings):
            what = f"Alignment checks of {archive.name}"
            found.append(NotRunning(what, "They are off.", _HOW_TO_TURN_ON))
        if why := why_not_running(archive, settings):
            found.append(NotRunning(f"Listening for contact languages in {archive.name}", why, ""))
    return found
