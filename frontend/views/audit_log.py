"""The audit log, newest first."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from corpus.models import Collection, Event
from corpus.statistics.scope import cleaned
from frontend.pages import page_of
from frontend.tables import as_options
from review import permissions

_LOOKUPS = {
    "topic": "topic",
    "actor": "actor",
    "collection": "collection",
    "since": "at__date__gte",
    "until": "at__date__lte",
}


class Filters(forms.Form):
    topic = forms.ChoiceField(choices=Event.Topic.choices, required=False)
    actor = forms.CharField(required=False)
    collection = forms.IntegerField(min_value=1, max_value=10**15, required=False)
    since = forms.DateField(required=False)
    until = forms.DateField(required=False)


@require_safe
def audit_log(request: HttpRequest) -> HttpResponse:
    permissions.admin(request.user)
    wanted = {_LOOKUPS[name]: one for name, one in cleaned(Filters(request.GET)).items() if one}
    page = page_of(request, Event.objects.filter(**wanted), newest_first=True)

    names = dict(Collection.objects.order_by("name").values_list("pk", "name"))
    context = {
        "page": page,
        "rows": [(one, names.get(one.collection or 0), _in_words(one.about)) for one in page.rows],
        "topics": as_options([("", "Any"), *Event.Topic.choices], wanted.get("topic", "")),
        "collections": as_options([("", "Any"), *names.items()], wanted.get("collection", "")),
    }
    return render(request, "accounts/audit_log.html", context)


def _in_words(value: object) -> str:
    """Of what an event is about, which is stored as JSON."""
    match value:
        case dict():
            return "; ".join(f"{name}: {_in_words(own)}" for name, own in value.items())
        case list():
            return ", ".join(map(_in_words, value))
        case bool():
            return "yes" if value else "no"
    return "unknown" if value is None else str(value)
