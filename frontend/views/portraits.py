"""The pages of a language, its words, a session and a speaker."""

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode

from corpus import accounting, paging
from corpus.models import Recording
from corpus.pipeline import languages
from corpus.rows import in_pieces
from corpus.search.recordings import visible_recordings
from corpus.statistics import portraits
from corpus.statistics.census import Census
from corpus.statistics.scope import NO_LANGUAGE, Scope
from frontend.filter_form import filter_form
from frontend.pages import PAGE_ROWS, cursor_of, page_by_position, page_of
from frontend.tables import as_csv
from frontend.views.drafts import loop_context
from frontend.views.statistics import DISTRIBUTIONS, panels
from review import permissions

_BY_LETTER = {"mode": "substring", "field": "text", "case": "yes", "diacritics": "yes"}
_MOST_LISTED = 30
_MOST_SPEAKERS = 12
_MOST_GRAPHEMES = 300  # Chinese has thousands


def language(request: HttpRequest, code: str) -> HttpResponse:
    user, scope = request.user, Scope(language=code)
    found = portraits.visible_language(user, code)
    if not found:
        if code not in NO_LANGUAGE:
            raise Http404
        return redirect(f"{reverse('statistics')}?{urlencode(scope.filters)}")

    recordings = visible_recordings(user).filter(language=found)
    if request.GET.get("format") == "csv":
        return sources_as_csv(recordings)

    speakers = portraits.speakers_in(user, scope)
    graphemes = portraits.graphemes_of(user, found)
    doubtful = [one for one in graphemes if one.is_rare or one.looks_like]
    context = {
        "language": found,
        "deposited_as": portraits.names_of(recordings),
        "other_names": languages.other_names(code)[:_MOST_LISTED],
        "sources": portraits.sources_of(recordings),
        "speakers": portraits.with_sessions(speakers[:_MOST_SPEAKERS]),
        "speaker_count": len(speakers),
        "gains": portraits.gains(accounting.account_of(scope.tallies(user))),
        "untranscribed": portraits.worth_transcribing(user, found),
        "graphemes": graphemes[:_MOST_GRAPHEMES],
        "grapheme_count": len(graphemes),
        "doubtful": doubtful[::-1][:_MOST_LISTED],
        "with_letter": f"{reverse('search')}?{urlencode(_BY_LETTER | scope.filters)}&q=",
        "credit": languages.CREDIT,
        **loop_context(request, found),
        **panels(Census(user, scope), ["splits", "domains", *DISTRIBUTIONS]),
    }
    return render(request, "explore/language.html", context)


def words(request: HttpRequest, code: str) -> HttpResponse:
    found = permissions.language(request.user, code)
    listed = portraits.words_of(request.user, found, request.GET.get("q", ""))
    if request.GET.get("format") == "csv":
        return as_csv(f"{code}-words", [("word", "count"), *listed])

    page = page_by_position(request, listed.__getitem__)
    context = {
        "language": found,
        "words": page.rows,
        "count": len(listed),
        "start": cursor_of(request) + 1,
        "page": page,
    }
    return render(request, "explore/words.html", context)


def characters(request: HttpRequest, code: str) -> HttpResponse:
    rows = [
        (one.text, one.names, one.count, one.is_rare, " ".join(one.looks_like))
        for one in portraits.graphemes_of(request.user, permissions.language(request.user, code))
    ]
    headings = ("grapheme", "code_points", "count", "is_rare", "looks_like")
    return as_csv(f"{code}-characters", [headings, *rows])


def speakers(request: HttpRequest) -> HttpResponse:
    scope = Scope.parse(request.GET)
    if request.GET.get("format") == "csv":
        heard = portraits.speakers_in(request.user, scope)
        columns = ("name", "public_name", "sessions")
        pages = in_pieces(heard)
        rows = [row for ids in pages for row in portraits.with_sessions(ids).values_list(*columns)]
        return as_csv("speakers", [columns, *rows])

    later = portraits.speakers_in(request.user, scope, cursor_of(request), PAGE_ROWS + 1)
    page = paging.first_keys(later, PAGE_ROWS)
    context = {
        "speakers": portraits.with_sessions(page.rows),
        "page": page,
        **filter_form(request, scope),
    }
    return render(request, "explore/speakers.html", context)


def session(request: HttpRequest, pk: int) -> HttpResponse:
    found = permissions.session(request.user, pk)
    recordings = visible_recordings(request.user).filter(session=found)
    page = page_of(request, recordings.select_related("file").defer("file__facts"))
    accounts = accounting.accounts_by_recording([one.pk for one in page.rows])

    heard = portraits.heard_in(recordings)
    if request.GET.get("format") == "csv":
        return as_csv(
            "speakers",
            [("speaker", "ms", "segments"), *((one.name, *sums) for one, *sums in heard)],
        )

    context = {
        "session": found,
        "page": page,
        "rows": [(one, accounts[one.pk]) for one in page.rows],
        "speakers": heard,
    }
    return render(request, "explore/session.html", context)


def speaker(request: HttpRequest, pk: int) -> HttpResponse:
    found = permissions.speaker(request.user, pk)

    speech = portraits.speech_of(request.user, found)
    recordings = visible_recordings(request.user).filter(pk__in=speech)
    if request.GET.get("format") == "csv":
        paths = recordings.order_by("pk").values_list("pk", "file__path")
        return as_csv(
            "recordings",
            [("recording", "ms", "segments"), *((path, *speech[pk]) for pk, path in paths)],
        )

    page = page_of(request, recordings.select_related("file", "session"))
    context = {
        "speaker": found,
        "ms": sum(ms for ms, _ in speech.values()),
        "segments": sum(count for _, count in speech.values()),
        "recordings": len(speech),
        "page": page,
        "rows": [(one, *speech[one.pk]) for one in page.rows],
    }
    return render(request, "explore/speaker.html", context)


def sources_as_csv(recordings: QuerySet[Recording]) -> HttpResponse:
    columns = ("name", "steward", "licence", "access", "recordings", "ms")
    rows = ([source[name] for name in columns] for source in portraits.sources_of(recordings))
    return as_csv("credits", [columns, *rows])
