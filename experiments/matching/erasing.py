from collections.abc import Sequence

from django.db.models import Q

from corpus.models import Recording
from corpus.removal.extent import Extent
from corpus.rows import by_ids
from experiments.matching.models import TierFit


def erase(extent: Extent, blanked: Sequence[int]) -> None:
    for some in by_ids(Recording.objects.all(), [one.pk for one in extent.recordings]):
        of_its_text = Q(tier__annotation_file__recording__in=some)
        TierFit.objects.filter(Q(recording__in=some) | of_its_text).delete()
