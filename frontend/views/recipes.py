"""Picking a recipe, previewing it and building it."""

from typing import Any, cast
from urllib.parse import urlencode

import msgspec
from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from corpus import builds
from corpus.gates import Role, visible_to
from corpus.models import Archive, Build, Language, Tally, User
from corpus.pipeline.errors import Refusal
from corpus.pipeline.metadata.domains import DOMAINS
from corpus.pipeline.release.recipe import PRESETS, Recipe
from corpus.pipeline.subsets import SUBSETS
from corpus.releasing import asking
from frontend.pages import whole_number
from review import permissions

_NO_CODE = {"und": "Unknown", "mul": "Several"}


def _number(label: str) -> forms.FloatField:
    return forms.FloatField(label=label, required=False)


def _several(label: str) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=label, required=False, widget=forms.CheckboxSelectMultiple
    )


class RecipeForm(forms.Form):
    collections = _several("Collections")
    languages = _several("Languages")
    domains = _several("Domains")
    only = forms.ChoiceField(
        label="Subset", required=False, choices=[("", "both"), *((one, one) for one in SUBSETS)]
    )
    min_seconds = _number("Shortest clip, in seconds")
    max_seconds = _number("Longest clip, in seconds")
    min_snr = _number("SNR over, in dB")
    min_c50 = _number("C50 over, in dB")
    drop_worst = _number("Share of the worst aligned clips to leave out, such as 0.10")
    min_hours = _number("Least hours of a language")
    checked_only = forms.BooleanField(label="Only clips that a person checked", required=False)
    speaker_disjoint = forms.BooleanField(label="Keep each speaker to one split", required=False)
    for_synthesis = forms.BooleanField(
        label="For voice synthesis, which needs its own permission", required=False
    )
    private = forms.BooleanField(
        label="Private: with closed material, and not for distribution", required=False
    )
    licence = forms.CharField(label="Licence of the whole", required=False)
    name = forms.CharField(label="Name", required=False)

    def __init__(self, data: Any, archive: Archive, user: User) -> None:
        super().__init__(data, label_suffix="")
        collections = visible_to(user, Role.STEWARD).filter(archive=archive)
        tallies = Tally.objects.filter(release=None, collection__in=collections)
        held = tallies.values_list("collection__name", flat=True).distinct()
        codes = tallies.values_list("language", flat=True).distinct()
        names = dict(Language.objects.values_list("code", "name")) | _NO_CODE
        choices = {
            "collections": [(name, name) for name in sorted(held)],
            "languages": [(code, f"{names[code]} ({code})") for code in sorted(codes)],
            "domains": [(domain, domain) for domain in DOMAINS],
        }
        for name, own in choices.items():
            cast(forms.ChoiceField, self.fields[name]).choices = own

        if not user.is_superuser:
            self.fields["private"].disabled = self.fields["licence"].disabled = True
            self.initial["private"] = True

    def recipe(self) -> Recipe:
        return msgspec.convert(self.cleaned_data, Recipe)


def recipe(request: HttpRequest) -> HttpResponse:
    """The recipe is in the address. A POST builds the one that was previewed there."""
    user = permissions.steward(request.user)
    archives = asking.archives_for(user).order_by("-pk")
    asked = whole_number(request.GET.get("archive"), default=0)
    archive = get_object_or_404(archives, pk=asked) if asked else archives.first()
    if not archive:
        return redirect("releases")

    form, contents = RecipeForm(request.GET, archive, user), None
    if form.is_valid():
        try:
            if request.method == "POST":
                build = asking.ask_for(user, archive, form.recipe())
                return redirect("build", build.pk) if user.is_superuser else redirect("releases")
            if "preview" in request.GET:
                contents = asking.preview_for(user, archive, form.recipe())
        except Refusal as refusal:
            form.add_error(None, str(refusal))

    context = {
        "archive": archive,
        "archives": archives,
        "form": form,
        "contents": contents,
        "synthesis": address_of(archive.pk, PRESETS["synthesis"]),
    }
    return render(request, "releases/recipe.html", context, status=400 if form.errors else 200)


@require_POST
def stop(request: HttpRequest, pk: int) -> HttpResponse:
    builds.cancel_build(
        get_object_or_404(Build, pk=pk, order__author=permissions.author(request.user))
    )
    return redirect("releases")


def address_of(archive_id: int, recipe: Recipe) -> str:
    """Of its preview."""
    values = {"archive": archive_id, **msgspec.to_builtins(recipe), "preview": ""}
    return f"{reverse('recipe')}?{urlencode(values, doseq=True)}"
