"""Starting a run, and scoring what another system wrote."""

from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from corpus.gates import Role
from corpus.models import Release
from corpus.pipeline.errors import Refusal
from corpus.releasing.downloads import releases_for
from experiments.runs import asking, outside
from experiments.runs.sources import Source
from experiments.runs.starting import MAX_NAME
from frontend.tables import as_csv
from frontend.views.runs.following import about_extra
from review import permissions

_MOST_RELEASES = 200


class _ReleaseField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, release: Release) -> str:
        name = f" ({release.name})" if release.name else ""
        return f"Release {release.version} of {release.archive.name}{name}"


def optional(help_text: str, **options: Any) -> forms.CharField:
    return forms.CharField(required=False, max_length=2000, help_text=help_text, **options)


def other_settings(example: str) -> forms.CharField:
    about, widget = f"One on each line, such as {example}.", forms.Textarea({"rows": 2})
    return optional(about, label="Other settings", widget=widget)


class OnARelease(forms.Form):
    release = _ReleaseField(Release.objects.none(), empty_label=None)
    languages = optional("A name, or codes. By default, all that are labelled.")

    def __init__(self, request: HttpRequest) -> None:
        is_sent = request.method == "POST"
        super().__init__(
            request.POST if is_sent else None,
            request.FILES if is_sent else None,
            initial=request.GET.dict(),
            label_suffix="",
        )

        allowed = releases_for(permissions.steward(request.user), Role.STEWARD)
        latest = list(allowed.order_by("-pk").values_list("pk", flat=True)[:_MOST_RELEASES])
        if not latest:
            raise PermissionDenied("That takes a release, and a steward of all of its collections.")
        releases = Release.objects.filter(pk__in=latest).select_related("archive").order_by("-pk")
        self.fields["release"] = _ReleaseField(releases.defer("manifest"), empty_label=None)


class WithSettings(OnARelease):
    """It has a field for each of its `named_settings`, and `others`."""

    named_settings: tuple[str, ...]

    def settings(self) -> dict[str, str]:
        given = self.cleaned_data
        lines = filter(str.strip, given["others"].splitlines())
        others = dict(line.partition("=")[::2] for line in lines)
        return others | {name: given[name] for name in self.named_settings if given[name]}


class _RunForm(WithSettings):
    named_settings = ("epochs", "steps", "batch_size", "learning_rate", "frozen_layers", "seed")

    model = forms.CharField(
        max_length=2000,
        initial="openai/whisper-tiny",
        help_text="Whisper or CTC, by its name on the Hugging Face hub. run:3 goes on from run 3.",
    )
    name = optional("By default, its model and languages.")
    epochs = optional("By default 25 for Whisper, and 50 for CTC.")
    steps = optional("In place of epochs.")
    batch_size = optional("Clips in a step. By default, 32.")
    learning_rate = optional("At its peak. By default, 1e-5.")
    frozen_layers = optional("The encoder's lowest, which stay as they are. By default, none.")
    seed = optional("By default, 0.")
    others = other_settings("dev_checks=20")


class _ScoreForm(OnARelease):
    hypotheses = forms.FileField(
        required=False,
        label="What it wrote",
        help_text="A clip's id and text on each line: CSV, TSV, Excel, JSON or Kaldi text.",
    )
    system = forms.CharField(
        required=False, max_length=MAX_NAME, help_text="Its name. By default, the file's."
    )


def new_run(request: HttpRequest) -> HttpResponse:
    form = _RunForm(request)
    if form.is_valid():
        given, user = form.cleaned_data, permissions.author(request.user)
        try:
            run = asking.start(
                user,
                given["release"],
                given["model"],
                [given["languages"]],
                form.settings(),
                given["name"],
            )
            return redirect("run", run.pk)
        except Refusal as refusal:
            form.add_error(None, str(refusal))

    context = {"form": form} | about_extra()
    return render(request, "runs/new.html", context, status=400 if form.errors else 200)


def score_system(request: HttpRequest) -> HttpResponse:
    form = _ScoreForm(request)
    if form.is_valid():
        try:
            return _answer(request, **form.cleaned_data)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return render(request, "runs/score.html", {"form": form}, status=400 if form.errors else 200)


def _answer(
    request: HttpRequest, release: Release, languages: str, hypotheses: Any, system: str
) -> HttpResponse:
    if "clips" in request.POST:
        clips = outside.clips_to_transcribe(Source(release), [languages])
        return as_csv("test-clips", outside.as_rows(clips))
    if not hypotheses:
        raise Refusal("Choose the file with what the system wrote.")

    user = permissions.author(request.user)
    run = asking.score(user, release, hypotheses.chunks(), hypotheses.name, system, [languages])
    return redirect("run", run.pk)
