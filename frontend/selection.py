"""Choosing recordings by the filters in a page's address."""

from django.db.models import Q, QuerySet
from django.http import HttpRequest

from corpus.gates import Role, visible_to
from corpus.models import Language, Recording, Total
from corpus.pipeline.reasons import Reason
from frontend.pages import visible_recordings, whole_number

_BY_ID = {"archive": "archive", "collection": "session__collection", "session": "session"}
_BY_TEXT = {"genre": "genre", "terms": "access_text"}
_NO_LANGUAGE = ("-", "und", "mul")


def selected(request: HttpRequest, role: Role = Role.VIEWER) -> QuerySet[Recording]:
    query, recordings = request.GET, visible_recordings(request, role)
    for name, field in _BY_ID.items():
        if query.get(name):
            recordings = recordings.filter(**{field: whole_number(query.get(name))})
    for name, field in _BY_TEXT.items():
        if query.get(name):
            recordings = recordings.filter(**{field: query[name]})

    if code := query.get("language"):
        recordings = recordings.filter(language__code=None if code in _NO_LANGUAGE else code)
    if words := query.get("q", "").strip():
        named = Q(file__path__icontains=words) | Q(session__name__icontains=words)
        recordings = recordings.filter(named | Q(language_name__icontains=words))
    if reason := next((one for one in Reason if one == query.get("reason")), None):
        recordings = recordings.filter(
            pk__in=Total.objects.filter(tally__outcome=reason).values("recording")
        )
    return recordings


def choices(request: HttpRequest) -> dict[str, object]:
    """What the filter form offers."""
    recordings = visible_recordings(request)
    collections = visible_to(request.user).filter(pk__in=recordings.values("session__collection"))
    return {
        "collections": collections.order_by("name"),
        "languages": Language.objects.filter(pk__in=recordings.values("language")).order_by("name"),
        "reasons": [reason for reason in Reason if reason != Reason.GONE],
    }
