"""Taking removed material out of machine text."""

from collections.abc import Callable, Sequence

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
        forget_labels(extent.holds_clip, recording_key=key)


def forget_labels(is_gone: Callable[[str], bool], **among: object) -> bool:
    """Whether there were any."""
    clips = PseudoLabel.objects.filter(**among).values_list("pk", "clip")
    gone = [pk for pk, clip in clips.iterator() if is_gone(clip)]
    for labels in by_ids(PseudoLabel.objects.all(), gone):
        labels.delete()
    return bool(gone)
