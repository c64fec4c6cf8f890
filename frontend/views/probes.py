"""Starting probes of speech encoders, and comparing them."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from corpus import paging
from corpus.gates import Role
from corpus.pipeline.errors import Refusal
from corpus.pipeline.probing.tasks import TASKS
from corpus.releasing.downloads import releases_for
from experiments.probing import PROBE, starting, tables
from experiments.runs.selectors import runs_for
from frontend.pages import PAGE_ROWS, cursor_of
from frontend.views.runs.following import about_extra
from frontend.views.runs.starting import WithSettings, optional, other_settings
from review import permissions

_PAGE_TABLES = 10
_TASK_LABELS = ("One-language ASR", "Multilingual ASR", "Language ID", "Both at once")


class _ProbeForm(WithSettings):
    named_settings = ("steps", "batch_size", "learning_rate")

    encoders = forms.CharField(
        max_length=10_000,
        initial="facebook/wav2vec2-base-960h",
        widget=forms.Textarea({"rows": 3}),
        help_text="One on each line, by its name on the Hugging Face hub, or as run:3.",
    )
    size = forms.ChoiceField(
        choices=[("10min", "10 minutes"), ("1h", "1 hour")],
        help_text="Of each language, to train on.",
    )
    tasks = forms.MultipleChoiceField(
        choices=list(zip(TASKS, _TASK_LABELS, strict=True)),
        initial=list(TASKS),
        widget=forms.CheckboxSelectMultiple,
        help_text="All but the first need two languages or more.",
    )
    steps = optional("For each network. By default the benchmark's, which are at least 3,750.")
    batch_size = optional("Clips in a step. By default, 32.")
    learning_rate = optional("By default, 1e-4.")
    others = other_settings("conv_channels=32")


def probes(request: HttpRequest) -> HttpResponse:
    runs = runs_for(request.user)
    groups = tables.comparable_groups(runs)
    page = paging.by_position(groups.__getitem__, cursor_of(request), _PAGE_TABLES)
    unfinished = runs.filter(task=PROBE, finished_at=None).defer("training", "terms")
    context = {
        "page": page,
        "tables": list(map(tables.table_of, page.rows)),
        "unfinished": unfinished.order_by("-pk")[:PAGE_ROWS],
        "can_start": releases_for(request.user, Role.STEWARD).exists(),
    }
    return render(request, "probes/list.html", context | about_extra())


def new_probe(request: HttpRequest) -> HttpResponse:
    form = _ProbeForm(request)
    if form.is_valid():
        given = form.cleaned_data
        encoders, languages = given["encoders"].splitlines(), [given["languages"]]
        asked = starting.Asked(encoders, given["size"], given["tasks"], languages, form.settings())
        try:
            runs = starting.start(permissions.author(request.user), given["release"], asked)
            return redirect("run", runs[0].pk)
        except Refusal as refusal:
            form.add_error(None, str(refusal))

    context = {"form": form} | about_extra()
    return render(request, "probes/new.html", context, status=400 if form.errors else 200)
