"""A collection's rights, and the rules that normalise its text."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from corpus.gates import Role, has_role
from corpus.models import Collection
from corpus.pipeline.errors import Refusal
from corpus.pipeline.metadata.domains import DOMAINS
from corpus.pipeline.normalising import RULES, normalise
from corpus.rights import changing, terms, text_rules
from frontend.pages import telling_why_not, whole_number
from review import permissions
from review.rights import USES, change, changes_so_far

_LINES_SHOWN = 50
_DATE_FORMATS = ["%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%d %b %Y", "%B %d, %Y"]  # none is ambiguous


def _text(help_text: str = "", rows: int = 0) -> forms.CharField:
    widget = forms.Textarea({"rows": rows}) if rows else forms.TextInput()
    widget.attrs["dir"] = "auto"
    return forms.CharField(required=False, widget=widget, help_text=help_text)


def _date(help_text: str = "") -> forms.DateField:
    return forms.DateField(
        required=False,
        input_formats=_DATE_FORMATS,
        widget=forms.DateInput({"type": "date"}, _DATE_FORMATS[0]),
        error_messages={"invalid": "Write the date as year-month-day, such as 2030-12-31."},
        help_text=help_text,
    )


class RightsForm(forms.Form):
    permanent_id = _text("Its handle or DOI.")
    steward = _text("Who answers for it, and how to reach them. Releases publish this.")
    access = forms.ChoiceField(
        required=False,
        choices=[
            ("", "As each recording says"),
            *((one, one.title()) for one in ("open", "user", "closed")),
        ],
    )
    licence = _text("Such as CC BY-NC-SA 4.0.")
    permitted_by = _text("Releases say that there is a permission, but not whose.")
    permitted_on = _date()
    may_redistribute = forms.BooleanField(required=False)
    may_train = forms.BooleanField(required=False)
    may_synthesise = forms.BooleanField(required=False)
    embargo_until = _date()
    withheld = forms.MultipleChoiceField(
        required=False,
        choices=[(domain, domain) for domain in DOMAINS],
        widget=forms.CheckboxSelectMultiple,
        help_text="Mixed recordings are withheld with any domain, since they may hold it.",
    )
    notices = _text("Such as Traditional Knowledge labels. They go into every release's card.", 4)
    citation = _text(rows=2)

    def __init__(self, data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial, label_suffix="")
        for name, field in self.fields.items():
            field.label = changing.FIELDS[name]


def rights(request: HttpRequest, pk: int) -> HttpResponse:
    collection = _collection(request, pk)
    changing.end_embargoes()
    stored = changing.rights_of(collection)
    seen = changes_so_far(collection)

    initial = {name: getattr(stored, name) for name in changing.FIELDS}
    form = RightsForm(
        request.POST if request.method == "POST" else None,
        initial=initial | {"withheld": stored.withheld_domains},
    )
    if form.is_valid():
        try:
            theirs = whole_number(request.POST.get("seen"), default=seen)
            change(collection, permissions.author(request.user), theirs, form.cleaned_data)
            messages.success(request, "Saved. It applies from now on.")
            return redirect("rights", pk)
        except Refusal as refusal:
            form.add_error(None, str(refusal))

    changes = collection.rights_changes.select_related("author").order_by("-pk")[:200]
    context = {
        "collection": collection,
        "rights": stored,
        "form": form,
        "seen": seen,
        "can_steward": has_role(request.user, collection, Role.STEWARD),
        "uses": {use.label: terms.verdicts(collection, use.purpose) for use in USES},
        "own_terms": terms.own_terms(collection),
        "changes": [(changing.FIELDS[one.field], one) for one in changes],
    }
    return render(request, "rights.html", context, status=400 if form.errors else 200)


def normalising(request: HttpRequest, pk: int) -> HttpResponse:
    collection = _collection(request, pk)
    if request.method == "POST":
        with telling_why_not(request):
            text_rules.set_rules(
                collection, permissions.author(request.user), request.POST.getlist("rule")
            )
            messages.success(request, "Saved. The next build uses these rules.")
        return redirect("normalising", pk)

    saved = text_rules.rules_of(collection)
    asked = request.GET.getlist("rule") if "try" in request.GET else saved
    tried = tuple(name for name in RULES if name in asked)

    lines = text_rules.sample_lines(collection)
    changes = text_rules.changes(lines, tried)
    context = {
        "collection": collection,
        "can_steward": has_role(request.user, collection, Role.STEWARD),
        "rules": [
            (name, rule, normalise(rule.example, [name]), text_rules.reach(lines, name))
            for name, rule in RULES.items()
        ],
        "tried": tried,
        "is_saved": tried == saved,
        "lines": len(lines),
        "changed": len(changes),
        "changes": changes[:: len(changes) // _LINES_SHOWN or 1][:_LINES_SHOWN],
    }
    return render(request, "normalising.html", context)


def _collection(request: HttpRequest, pk: int) -> Collection:
    role = Role.STEWARD if request.method == "POST" else Role.VIEWER
    return permissions.collection(request.user, pk, role)
