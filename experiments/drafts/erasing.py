"""Taking removed material out of machine text."""

from collections.abc import Sequence

from corpus.pipeline.spans import Span
from corpus.removal.extent import Extent
from corpus.rows import by_ids
from experiments.drafts.models import Draft, PseudoLabel


def erase(extent: Extent, blanked: Sequence[int]) -> None:
    """All that a withdrawn model wrote goes when its run is saved so."""
    for recording in extent.recordings:
        rows = recording.drafts.values_list("pk", "start_ms", "end_ms")
        gone = [pk for pk, *span in rows if extent.overlaps(recording.key, Span(*span))]
        for drafts in by_ids(Draft.objects.all(), gone):
            drafts.delete()

    for key in extent.spans:
        clips = PseudoLabel.objects.filter(recording_key=key).values_list("pk", "clip")
        gone = [pk for pk, clip in clips if extent.holds_clip(clip)]
        for labels in by_ids(PseudoLabel.objects.all(), gone):
            labels.delete()
