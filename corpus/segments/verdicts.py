"""The decisions that stand on some recordings' segments."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import msgspec

from corpus.models import Decision, Recording
from corpus.pipeline.edits import Edit, Judged
from corpus.pipeline.spans import Span

_SAME_LENGTH_MS = 250  # encoders pad a recording by less


@dataclass
class Verdicts:
    verdicts: dict[Judged, str] = field(default_factory=dict)
    edits: dict[int, Edit] = field(default_factory=dict)  # by the decision's id
    by_ear: dict[int, Edit] = field(default_factory=dict)  # of speech that no file transcribes

    def add(self, decision_id: int, edit: Edit, duration_ms: int) -> None:
        if edit.is_by_ear:
            self.by_ear[decision_id] = edit
            for source in edit.sources:
                self.verdicts.pop(source, None)
        else:
            self.edits[decision_id] = edit

        # In a recording that has been trimmed or replaced, the same times hold other speech.
        is_moved = edit.heard_ms and abs(edit.heard_ms - duration_ms) > _SAME_LENGTH_MS
        verdict = "changed" if is_moved else "accept"
        self.verdicts |= {part.judged: verdict for part in edit.parts if not part.is_carried}


def verdicts_on(recordings: Sequence[Recording]) -> dict[int, Verdicts]:
    """By recording id."""
    found = {recording.pk: Verdicts() for recording in recordings}
    lengths = {(one.archive_id, one.key): one.duration_ms for one in recordings}
    columns = ("pk", "subject", "start_ms", "end_ms", "digest", "verdict", "detail")

    for archive_id in {recording.archive_id for recording in recordings}:
        own = {one.key: found[one.pk] for one in recordings if one.archive_id == archive_id}
        decisions = Decision.binding(archive_id).filter(kind=Decision.Kind.SEGMENT, subject__in=own)

        for pk, key, start_ms, end_ms, digest, verdict, detail in decisions.values_list(*columns):
            if detail:
                own[key].add(pk, msgspec.convert(detail, Edit), lengths[archive_id, key])
            else:
                judged = Judged(Span(start_ms or 0, end_ms or 0), digest)
                own[key].verdicts[judged] = verdict
    return found


def dismissed_checks(collection_ids: Iterable[int]) -> dict[int, set[str]]:
    decisions = Decision.standing(kind=Decision.Kind.CHECK, subject__in=map(str, collection_ids))
    dismissed: dict[int, set[str]] = defaultdict(set)
    for subject, name, verdict in decisions.values_list("subject", "name", "verdict"):
        own = dismissed[int(subject)]
        (own.add if verdict else own.discard)(name)
    return dismissed
