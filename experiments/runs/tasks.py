"""What a run can be for. Each part lists its own in `TASKS` as it loads.

Every run is planned, kept, gated, resumed and erased in the same way. A task gives the rest.
Functions go by name, so that a process loads only what it runs.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from corpus.pipeline.licences import Purpose

ASR = "asr"


@dataclass(frozen=True, kw_only=True)
class RunTask:
    product: str  # what such a run makes, as in "It is a probe"
    stages: tuple[str, ...]  # kinds of job, between planning the run and keeping its model
    # Of those, one whose name starts with "train" is waited for, to save, when Ctrl-C is pressed.
    choose: str  # (Run, Source) -> Choice
    card: str = ""  # (Run) -> CardParts. A task that has none makes no model, and only scores
    tidy: str = ""  # (Run, is_gone) -> None: takes removed clips out of its own stores
    scores_template: str  # on the run's page, and refreshed while it runs
    uses_template: str = ""  # under its model, once it is finished
    dev_measure: str = "CER"  # what its curve's `dev_error` is
    starts_from: str = ASR  # the task of a run whose model it can begin with
    needs: "Purpose | None" = None  # a permission, besides that for training


TASKS: dict[str, RunTask] = {}

# For another archive's removal list. (is_gone) -> whether a store that no run owns had any of it
FORGETTERS: list[str] = []
