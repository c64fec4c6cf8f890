"""Which segments count against their source, and how much."""

from collections.abc import Set

from corpus.pipeline.reasons import SEGMENT_REVIEW, Reason
from corpus.pipeline.states import State

HELD_BACK = ""  # in place of a check's name: by any check
HELD_BY_CHECKS = (Reason.NO_SPEECH, Reason.DOUBTFUL, Reason.FAILS_CHECKS, Reason.REJECTED)

_JUDGED = {Reason.READY, Reason.UNCHECKED, *SEGMENT_REVIEW, *HELD_BY_CHECKS}
_SOUND_SEGMENTS = 20  # that every source is credited with, so that a few flags prove little


def flags_on(fired: Set[str], state: State) -> Set[str]:
    """A person who accepts a segment clears it. One who rejects it bears the checks out."""
    if not fired or state.reason not in _JUDGED or state == (Reason.READY, True):
        return frozenset()
    return fired | {HELD_BACK} if state.reason in HELD_BY_CHECKS else fired


def concern(flagged: int, segments: int) -> float:
    """The flagged share times the number flagged."""
    return flagged * flagged / (segments + _SOUND_SEGMENTS)
