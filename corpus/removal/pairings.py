"""Whose speech an annotation file holds. A person's choice counts before a build has seen it."""

from collections import defaultdict

from django.db.models import F, Q, QuerySet

from corpus.catalogue.rulings import Rulings
from corpus.models import AnnotationFile, Decision, Recording
from corpus.pipeline.reasons import LOST


class Pairings:
    """A removal asks this, since `AnnotationFile.recording` is only as new as the last build."""

    def __init__(self) -> None:
        # By id, the files that the next build will pair otherwise, as it will. Never save them.
        self.changed = {one.pk: one for one in _changed()}

        self._arriving: dict[int | None, list[int]] = defaultdict(list)
        for one in self.changed.values():
            self._arriving[one.recording_id].append(one.pk)

    def recording_of(self, annotated_id: int, built: int | None) -> int | None:
        """Its id, given the one in the catalogue."""
        return self.changed[annotated_id].recording_id if annotated_id in self.changed else built

    def transcripts_of(self, recording: Recording) -> list[AnnotationFile]:
        built = recording.annotation_files.select_related("file__archive").defer("file__facts")
        staying = [one for one in built if one.pk not in self.changed]
        return staying + [self.changed[pk] for pk in self._arriving.get(recording.pk, ())]

    def may_belong_to(self, recordings: QuerySet[Recording]) -> QuerySet[AnnotationFile]:
        """Their files in the catalogue, and every one that has changed."""
        return AnnotationFile.objects.filter(Q(recording__in=recordings) | Q(pk__in=self.changed))


def _changed() -> list[AnnotationFile]:
    subjects = set(Decision.standing(kind=Decision.Kind.PAIRING).values_list("subject", flat=True))
    files = AnnotationFile.objects.filter(key__in=subjects).exclude(state=AnnotationFile.State.GONE)
    files = files.select_related("file__archive").defer("file__facts")

    rulings: dict[int, Rulings] = {}
    changed: list[AnnotationFile] = []
    for annotated in files.annotate(built_key=F("recording__key")):
        archive_id = annotated.file.archive_id
        if archive_id not in rulings:
            rulings[archive_id] = Rulings(archive_id, subjects)

        key = rulings[archive_id].verdict(
            Decision.Kind.PAIRING, annotated.key, annotated.links_digest
        )
        if key not in (None, annotated.built_key or "") and _pair(annotated, key):
            changed.append(annotated)
    return changed


def _pair(annotated: AnnotationFile, key: str) -> bool:
    """False if builds have passed over the choice, as they do while its recording is lost."""
    recordings = Recording.objects.filter(archive=annotated.file.archive_id, key=key)
    if annotated.state != AnnotationFile.State.DECIDED:
        recordings = recordings.exclude(exclusion__in=LOST)
    chosen = recordings.select_related("session").first()
    if key and not chosen:
        return False

    origins = {one["recording"]: one["origin_ms"] for one in annotated.candidates}
    annotated.recording, annotated.origin_ms = chosen, origins.get(key, 0)
    annotated.is_retimed = False  # its times were corrected to fit the other recording
    return True
