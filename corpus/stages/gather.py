"""Count each language's words and characters in each collection whose text has changed."""

import msgspec
from django.db.models import Count, Max, Sum

from corpus.jobs import queue
from corpus.jobs.kinds import Commit
from corpus.models import Archive, Job, Lexicon, Passage, SegmentText
from corpus.pipeline.digests import digest

_BATCH_PASSAGES = 500

Group = tuple[int, int, str]  # a collection's id, a language's, and the digest of their text


def plan(job: Job) -> Commit:
    stale, unwanted = _survey(job.build.archive)

    def commit() -> None:
        Lexicon.objects.filter(pk__in=unwanted).delete()
        queue.enqueue(job.build, "gather", queue.batched(stale.items(), _BATCH_PASSAGES))

    return commit


def gather(job: Job) -> Commit:
    counted = [_counted(*group) for group in job.items]
    return lambda: _save(counted)


def gather_at_once(archive: Archive) -> None:
    stale, unwanted = _survey(archive)
    Lexicon.objects.filter(pk__in=unwanted).delete()
    for group in stale:
        _save([_counted(*group)])


def _survey(archive: Archive) -> tuple[dict[Group, int], list[int]]:
    """The groups to count, with their sizes, and the lexicons that have no text any more."""
    lexicons = Lexicon.objects.filter(collection__archive=archive)
    stored = {
        row[:2]: row[2:] for row in lexicons.values_list("collection", "language", "inputs", "pk")
    }

    passages = Passage.objects.filter(
        recording__archive=archive, recording__exclusion="", recording__language__isnull=False
    )
    groups = passages.values_list("recording__session__collection", "recording__language")

    # Passages are never changed in place, so their ids tell whether there are new ones.
    stale = {}
    for collection, language, *ids in groups.annotate(Count("pk"), Max("pk"), Sum("pk")):
        inputs = digest(list(map(int, ids)))
        if stored.pop((collection, language), ("",))[0] != inputs:
            stale[collection, language, inputs] = ids[0]
    return stale, [pk for _, pk in stored.values()]


def _counted(collection_id: int, language_id: int, inputs: str) -> Lexicon:
    from corpus.pipeline.lexicon import count_text

    texts = SegmentText.objects.filter(
        segment__recording__session__collection=collection_id,
        segment__recording__language=language_id,
        segment__recording__exclusion="",
        segment__fault="",
    )
    words, graphemes = count_text(texts.values_list("text", flat=True).iterator())
    ranked = dict(sorted(words.items(), key=lambda pair: (-pair[1], pair[0])))
    return Lexicon(
        collection_id=collection_id,
        language_id=language_id,
        inputs=inputs,
        words=msgspec.json.encode(ranked).decode(),
        graphemes=msgspec.json.encode(graphemes).decode(),
    )


def _save(lexicons: list[Lexicon]) -> None:
    for one in lexicons:
        Lexicon.objects.filter(collection=one.collection_id, language=one.language_id).delete()
        one.save()
