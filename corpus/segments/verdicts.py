"""The decisions that stand on some recordings' segments."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import msgspec

from corpus.models import Decision, Recording
from corpus.pipeline.edits import Edit, Judged
from corpus.pipeline.spans import Span


@dataclass
class Verdicts:
    verdicts: dict[Judged, str] = field(default_factory=dict)
    edits: dict[int, Edit] = field(default_factory=dict)  # by the decision's id


def verdicts_on(recordings: Sequence[Recording]) -> dict[int, Verdicts]:
    """By recording id."""
    found = {recording.pk: Verdicts() for recording in recordings}
    columns = ("pk", "subject", "start_ms", "end_ms", "digest", "verdict", "detail")

    for archive_id in {recording.archive_id for recording in recordings}:
        own = {one.key: found[one.pk] for one in recordings if one.archive_id == archive_id}
        decisions = Decision.binding(archive_id).filter(kind=Decision.Kind.SEGMENT, subject__in=own)

        for pk, key, start_ms, end_ms, digest, verdict, detail in decisions.values_list(*columns):
            if detail:
                edit = own[key].edits[pk] = msgspec.convert(detail, Edit)
                own[key].verdicts |= {
                    part.judged: "accept" for part in edit.parts if not part.is_carried
                }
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
