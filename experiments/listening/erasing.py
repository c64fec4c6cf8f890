"""What a removal does to listening tests."""

from collections.abc import Callable, Iterator

from corpus.removal.extent import Extent
from experiments.listening.models import Stimulus
from experiments.runs import gate


def erase(extent: Extent, blanked: list[int]) -> None:
    forget(extent.holds_clip)


def forget(is_gone: Callable[[str], bool]) -> bool:
    """A sentence goes from all systems, with its ratings, so that they can still be compared."""
    gone = _sentences_with(is_gone)
    for test, sentence in gone:
        Stimulus.objects.filter(test=test, sentence=sentence).delete()
    return bool(gone)


def faults() -> Iterator[str]:
    """For `tiercel check`."""
    for test in sorted({test for test, _ in _sentences_with(gate.removed_clips())}):
        yield f"Listening test {test} has sentences that were removed."


def _sentences_with(is_gone: Callable[[str], bool]) -> set[tuple[int, int]]:
    rows = Stimulus.objects.values_list("test", "sentence", "prompt_id", "voice_id")
    return {
        (test, sentence)
        for test, sentence, *clip_ids in rows
        if any(map(is_gone, filter(None, clip_ids)))
    }
