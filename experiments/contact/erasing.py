from collections.abc import Sequence

from corpus.models import Recording
from corpus.removal.extent import Extent
from corpus.rows import by_ids
from experiments.contact.models import Hearing


def erase(extent: Extent, blanked: Sequence[int]) -> None:
    """What is left of a recording is another sound, so nothing heard in it would be used again."""
    for some in by_ids(Recording.objects.all(), [one.pk for one in extent.recordings]):
        Hearing.objects.filter(recording__in=some).delete()
