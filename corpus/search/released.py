"""Walking the clips that a stored release holds, shard by shard."""

from collections.abc import Iterator
from typing import Any

from django.db.models import F, QuerySet

from corpus.models import Recording, Release, Shard, ShardPart
from corpus.pipeline.errors import Refusal
from corpus.pipeline.reasons import Reason
from corpus.pipeline.spans import Span
from corpus.search.lines import Candidate, Line, Position
from corpus.search.query import Query
from corpus.statistics.scope import Asker
from corpus.tallies.of_releases import clips_of

_ALSO = ("translation", "speaker", "checked", "overlap")


def candidates(
    user: Asker, query: Query, after: Position
) -> Iterator[tuple[list[Candidate], Position]]:
    """As `live.candidates` gives them."""
    if "speaker" in query.ids:
        raise Refusal("A release has only pseudonyms, so it cannot be filtered by speaker.")

    tallies = query.scope.tallies(user).filter(outcome=Reason.READY)
    places = set(tallies.values_list("collection", "language", "domain", "subset", "split"))
    if not places:
        return

    release = Release.objects.defer("manifest").get(pk=query.scope.release or 0)
    recordings = release.archive.recordings.filter(
        session__collection__in=tallies.values("collection")
    )
    recordings = recordings.filter(
        **{"pk" if name == "recording" else name: pk for name, pk in query.ids.items()}
    )

    for shard in _shards(release, recordings, places, query).filter(pk__gte=after[0]).iterator(20):
        related = recordings.filter(key__in=shard.recording_keys)
        by_key = {one.key: one for one in related.select_related("file", "session__collection")}

        if not shard.file.exists():
            raise Refusal("Some of this release's files are missing. Run `tiercel check`.")

        found = []
        for index, clip in enumerate(clips_of(release.archive, shard, _ALSO)):
            recording = by_key.get(clip["recording_key"])
            if recording and (position := (shard.pk, index, 0)) > after:
                line = _line(clip, shard, recording)
                place = (
                    recording.session.collection_id,
                    line.language,
                    line.domain,
                    line.subset,
                    line.split,
                )
                is_removed = any(line.span.overlap(Span(*one)) for one in recording.removed)
                if place in places and not is_removed and _passes(line, query):
                    value = getattr(line, query.sort, None)
                    found.append(Candidate(position, line, value, line.text, line.translation))
        yield found, (shard.pk + 1, -1, 0)


def _shards(
    release: Release, recordings: QuerySet[Recording], places: set[tuple[Any, ...]], query: Query
) -> QuerySet[Shard]:
    _, languages, domains, subsets, splits = map(set, zip(*places, strict=True))
    parts = ShardPart.objects.filter(domain__in=domains, recording_key__in=recordings.values("key"))
    for index, mask in enumerate(query.bins):
        parts = parts.alias(**{f"bins{index}": F("bins").bitand(mask)}).filter(
            **{f"bins{index}__gt": 0}
        )

    shards = release.shards.filter(language__in=languages, subset__in=subsets, split__in=splits)
    return shards.filter(pk__in=parts.values("shard")).order_by("pk")


def _passes(line: Line, query: Query) -> bool:
    is_within = all(within.holds(getattr(line, name)) for name, within in query.ranges.items())
    return is_within and all(getattr(line, name) == value for name, value in query.flags.items())


def _line(clip: dict[str, Any], shard: Shard, recording: Recording) -> Line:
    shared = (
        "start_ms",
        "end_ms",
        "channel",
        "domain",
        "duration",
        "snr",
        "c50",
        "rate",
        "text",
        *_ALSO,
    )
    return Line(
        id=None,
        recording_id=recording.pk,
        speaker_id=None,
        recording=recording.file.path,
        collection=recording.session.collection.name,
        session=recording.session.name,
        language=shard.language,
        split=shard.split,
        subset=shard.subset,
        start=clip["start_ms"] / 1000,
        state=Reason.READY,
        **{name: clip[name] for name in shared},
    )
