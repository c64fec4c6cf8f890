"""Setting up listening tests, handing out their links and reading their scores."""

from collections.abc import Iterator, Sequence

from django import forms
from django.conf import settings
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from corpus.models import Language
from corpus.pipeline.errors import Refusal
from corpus.pipeline.opinions.design import RATINGS, SENTENCES
from experiments.listening import organising, results
from experiments.listening.models import ListeningTest
from experiments.listening.selectors import systems_offered_to, tests_for
from frontend.pages import page_of, telling_why_not, whole_number
from frontend.tables import as_csv
from review import permissions
from review.links import link_to


class _PlanForm(forms.Form):
    name = forms.CharField(max_length=organising.MAX_NAME, help_text="Listeners do not see it.")
    systems = forms.TypedMultipleChoiceField(
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
        help_text="With the real recordings among them, the scores have something to be held to.",
    )
    languages = forms.MultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With none ticked, all in which the systems share enough sentences.",
    )
    sentences = forms.IntegerField(label="Sentences for each language", initial=SENTENCES)
    ratings = forms.IntegerField(label="Ratings of each clip", initial=RATINGS)

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST if request.method == "POST" else None, label_suffix="")

        offered = systems_offered_to(request.user).values_list("pk", "run__name", "run__languages")
        self.choices = {
            "systems": [(pk, f"{pk}. {name}") for pk, name, _ in offered],
            "languages": list(_named({code for *_, codes in offered for code in codes}).items()),
        }
        for name, choices in self.choices.items():
            self.fields[name].choices = choices  # type: ignore[attr-defined]


def listed(request: HttpRequest) -> HttpResponse:
    page = page_of(request, tests_for(permissions.steward(request.user)), newest_first=True)
    shown = ListeningTest.objects.filter(pk__in=[row.pk for row in page.rows]).order_by("-pk")
    context = {"page": page, "tests": results.summaries_of(shown)}
    return render(request, "opinions/list.html", context)


def new(request: HttpRequest) -> HttpResponse:
    user, form = permissions.steward(request.user), _PlanForm(request)
    if form.is_bound and not form.choices["systems"]:
        raise PermissionDenied("That takes a finished system that you are a steward of.")

    if form.is_valid():
        plan = form.cleaned_data
        try:
            test = organising.start_test(user, system_ids=plan.pop("systems"), **plan)
            return redirect("listening-test", test.pk)
        except Refusal as refusal:
            form.add_error(None, str(refusal))

    return render(request, "opinions/new.html", {"form": form}, status=400 if form.errors else 200)


def one(request: HttpRequest, pk: int) -> HttpResponse:
    test = get_object_or_404(tests_for(request.user), pk=pk)
    if request.method == "POST":
        with telling_why_not(request):
            _act(request, test)
        return redirect(request.get_full_path())

    report, names = results.report_of(test), _named(set(test.languages))
    page = page_of(request, test.listeners.all())
    shown = results.invited(test.listeners.filter(pk__in=[row.pk for row in page.rows]))
    context = {
        "report": report,
        "languages": names,
        "scores": [(score, names.get(score.language, "All")) for score in report.scores],
        "page": page,
        "listeners": [(own, names.get(own.language), _link(request, own)) for own in shown],
        "is_local": not settings.PUBLIC_URL,
    }
    return render(request, "opinions/test.html", context)


def table(request: HttpRequest, pk: int, name: str) -> HttpResponse:
    test = get_object_or_404(tests_for(request.user), pk=pk)
    tables = {
        "scores": results.score_rows(test),
        "ratings": results.rating_rows(test),
        "links": _link_rows(request, test),
    }
    if name not in tables:
        raise Http404
    return as_csv(f"listening-test-{pk}-{name}", tables[name])


def _act(request: HttpRequest, test: ListeningTest) -> None:
    action, form = request.POST.get("do"), request.POST
    if action == "invite":
        user, count = permissions.author(request.user), whole_number(form.get("count"))
        organising.invite(test, user, count, form.get("language", ""))
    elif action == "revoke":
        organising.revoke(get_object_or_404(test.listeners.all(), pk=whole_number(form.get("id"))))
    elif action in ("close", "reopen"):
        organising.set_closed(test, action == "close")
    else:
        raise BadRequest("There is no such action.")


def _link_rows(request: HttpRequest, test: ListeningTest) -> Iterator[Sequence[object]]:
    yield ("listener", "language", "ratings", "link")
    for own in results.invited(test.listeners.all()):
        yield (own.number, own.language, own.ratings, _link(request, own))


def _link(request: HttpRequest, invited: results.Invited) -> str:
    return link_to(request, "rate", invited.token) if invited.token else ""


def _named(codes: set[str]) -> dict[str, str]:
    names = dict(Language.objects.filter(code__in=codes).values_list("code", "name"))
    return {code: names.get(code, code) for code in sorted(codes)}
