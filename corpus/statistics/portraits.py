"""What there is to say of one language, collection, session or speaker, to one user."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import msgspec
from django.db.models import Count, Exists, F, Min, OuterRef, QuerySet, Sum

from corpus import accounting
from corpus.gates import sees_everything, visible_to
from corpus.models import (
    Archive,
    Collection,
    Language,
    Lexicon,
    Recording,
    Segment,
    Speaker,
    Tier,
    Total,
)
from corpus.pipeline.lexicon import Grapheme, inventory
from corpus.pipeline.reasons import Reason
from corpus.pipeline.search.forms import form
from corpus.pipeline.subsets import LABELLED, UNLABELLED
from corpus.search.recordings import visible_recordings
from corpus.statistics.scope import Asker, Scope

_MOST_SHOWN = 5
_LOOSE = form(case=False, diacritics=False)


def visible_archives(user: Asker) -> QuerySet[Archive]:
    """An admin also sees one that has no collection yet."""
    theirs = Archive.objects.filter(pk__in=visible_to(user).values("archive"))
    return Archive.objects.all() if sees_everything(user) else theirs


def visible_collections(user: Asker) -> QuerySet[Collection]:
    """Those that still have recordings."""
    held = accounting.present(Recording.objects.filter(session__collection=OuterRef("pk")))
    return visible_to(user).filter(Exists(held))


def visible_language(user: Asker, code: str) -> Language | None:
    is_seen = Scope(language=code).tallies(user).exists()
    return Language.objects.filter(code=code).first() if is_seen else None


def visible_speaker(user: Asker, pk: int) -> Speaker | None:
    found = Speaker.objects.filter(pk=pk).first()
    heard = Segment.objects.filter(speaker=found).values("recording")
    return found if found and visible_recordings(user).filter(pk__in=heard).exists() else None


def speakers_in(user: Asker, scope: Scope, after: int = 0, most: int | None = None) -> list[int]:
    """The ids of those who have a transcription. A diarized voice is nobody in particular."""
    tallies = replace(scope, release=None).tallies(user).filter(subset=LABELLED)
    recordings = Total.objects.filter(tally__in=tallies).values("recording")
    tiers = Tier.objects.filter(annotation_file__recording__in=recordings, speaker__gt=after)
    return list(tiers.order_by("speaker_id").values_list("speaker", flat=True).distinct()[:most])


def with_sessions(speaker_ids: Iterable[int]) -> QuerySet[Any]:
    """Adds how many `sessions` each is transcribed in, and the first `session`'s name."""
    session = "tiers__annotation_file__recording__session"
    speakers = Speaker.objects.filter(pk__in=list(speaker_ids)).order_by("pk")
    return speakers.annotate(
        sessions=Count(session, distinct=True), session=Min(f"{session}__name")
    )


def speech_by(column: str, segments: QuerySet[Segment]) -> dict[Any, tuple[int, int]]:
    """Milliseconds and segments. For a few recordings, or one speaker's: it reads every segment."""
    spoken = segments.exclude(fault=Reason.REPLACED).values_list(column)
    sums = spoken.annotate(ms=Sum(F("end_ms") - F("start_ms")), count=Count("pk"))
    return {key: (ms, count) for key, ms, count in sums}


def heard_in(recordings: QuerySet[Recording]) -> list[tuple[Speaker, int, int]]:
    """Each speaker in one session's recordings, with their milliseconds and segments."""
    speech = speech_by("speaker", Segment.objects.filter(recording__in=recordings))
    speakers = Speaker.objects.filter(pk__in=speech).order_by("name")
    return [(one, *speech[one.pk]) for one in speakers]


def speech_of(user: Asker, speaker: Speaker) -> dict[int, tuple[int, int]]:
    """By recording."""
    speech = speech_by("recording", speaker.segments.all())
    seen = visible_recordings(user).filter(pk__in=speech).values_list("pk", flat=True)
    return {pk: speech[pk] for pk in seen}


def sources_of(recordings: QuerySet[Recording]) -> list[dict[str, Any]]:
    """Whom to credit: each collection under each of its terms, largest first."""
    grouped = recordings.filter(exclusion="").values(
        "licence",
        "steward",
        "access",
        collection=F("session__collection"),
        name=F("session__collection__name"),
    )
    return list(grouped.annotate(recordings=Count("pk"), ms=Sum("duration_ms")).order_by("-ms"))


def names_of(recordings: QuerySet[Recording]) -> list[str]:
    """The language, as its depositors wrote it."""
    return sorted(recordings.values_list("language_name", flat=True).distinct())


def gains(account: accounting.Account) -> list[accounting.Line]:
    """The largest stretches of left-out time that somebody could bring in."""
    within_reach = [
        line
        for line in account.left_out
        if not line.reason.advice.startswith("Nothing to do")
        and line.reason not in (Reason.REJECTED, Reason.CONSENT, Reason.CLOSED, Reason.ON_HOLD)
    ]
    return within_reach[:_MOST_SHOWN]


def worth_transcribing(user: Asker, language: Language) -> list[Total]:
    """The recordings with the most untranscribed speech that is clear and may be released."""
    scope = Scope(language=language.code, subset=UNLABELLED, outcome=Reason.READY)
    totals = Total.objects.filter(tally__in=scope.tallies(user)).order_by("-ms")
    largest = list(totals.values_list("pk", flat=True)[:_MOST_SHOWN])
    related = Total.objects.filter(pk__in=largest).select_related("recording__file")
    return list(related.order_by("-ms"))


def graphemes_of(user: Asker, language: Language) -> list[Grapheme]:
    return inventory(_added(_lexicons(user, language).values_list("graphemes", flat=True)))


def words_of(user: Asker, language: Language, holding: str = "") -> list[tuple[str, int]]:
    """Commonest first."""
    words = _words(tuple(_lexicons(user, language).values_list("pk", "inputs")))
    wanted = holding.translate(_LOOSE).strip()
    return [one for one in words if wanted in one[0].translate(_LOOSE)] if wanted else words


def _lexicons(user: Asker, language: Language) -> QuerySet[Lexicon]:
    return language.lexicons.filter(collection__in=visible_to(user)).order_by("pk")


@lru_cache(maxsize=8)
def _words(versions: tuple[tuple[int, str], ...]) -> list[tuple[str, int]]:
    lexicons = Lexicon.objects.filter(pk__in=[pk for pk, _ in versions]).order_by("pk")
    return _added(lexicons.values_list("words", flat=True)).most_common()


def _added(stored: Iterable[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for one in stored:
        counts.update(msgspec.json.decode(one))
    return counts
