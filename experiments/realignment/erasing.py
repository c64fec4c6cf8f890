"""Word times go with their segments. This takes what is kept about whole files."""

from collections.abc import Sequence

from corpus.models import Timing
from corpus.removal.extent import Extent


def erase(extent: Extent, blanked_decisions: Sequence[int]) -> None:
    """What is left of a file that is out of time must stay held back."""
    for recording in filter(extent.is_whole, extent.recordings):
        Timing.objects.filter(annotation_file__recording=recording).delete()
        recording.annotation_files.filter(is_timing_decided=False).update(proposal=None)
