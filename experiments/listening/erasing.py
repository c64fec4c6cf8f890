"""What a removal does to listening tests."""

from corpus.removal.extent import Extent
from experiments.listening.models import Stimulus


def erase(extent: Extent, blanked: list[int]) -> None:
    """A sentence goes from all systems, with its ratings, so that they can still be compared."""
    rows = Stimulus.objects.values_list("test", "sentence", "prompt_id", "voice_id")
    gone = {
        (test, sentence)
        for test, sentence, *clip_ids in rows
        if any(extent.holds_clip(one) for one in clip_ids if one)
    }
    for test, sentence in gone:
        Stimulus.objects.filter(test=test, sentence=sentence).delete()
