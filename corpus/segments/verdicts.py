"""The decisions that stand on some recordings' segments."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import msgspec

from corpus.models import Decision
from corpus.pipeline.edits import Edit, Judged
from corpus.pipeline.spans import Span


@dataclass
class Verdicts:
    accepted: dict[Judged, bool] = field(default_factory=dict)
    edits: dict[int, Edit] = field(default_factory=dict)  # by the decision's id


def verdicts_on(recording_keys: Iterable[str]) -> dict[str, Verdicts]:
    decisions = Decision.standing(kind=Decision.Kind.SEGMENT, subject__in=recording_keys)
    columns = ("pk", "subject", "start_ms", "end_ms", "digest", "verdict", "detail")

    found: dict[str, Verdicts] = defaultdict(Verdicts)
    for pk, key, start_ms, end_ms, digest, verdict, detail in decisions.values_list(*columns):
        if detail:
            edit = found[key].edits[pk] = msgspec.convert(detail, Edit)
            found[key].accepted |= {part.judged: True for part in edit.parts}
        else:
            judged = Judged(Span(start_ms or 0, end_ms or 0), digest)
            found[key].accepted[judged] = verdict == "accept"
    return found


def dismissed_checks(collection_ids: Iterable[int]) -> dict[int, set[str]]:
    decisions = Decision.standing(kind=Decision.Kind.CHECK, subject__in=map(str, collection_ids))
    dismissed: dict[int, set[str]] = defaultdict(set)
    for subject, name, verdict in decisions.values_list("subject", "name", "verdict"):
        own = dismissed[int(subject)]
        (own.add if verdict else own.discard)(name)
    return dismissed
