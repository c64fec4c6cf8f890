"""Adding or rescanning a folder on the server."""

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from corpus import builds
from corpus.models import Archive
from corpus.pipeline.metadata.access import parse_access
from corpus.uploads import roots
from frontend.pages import telling_why_not
from review import permissions

_MOST_SHOWN = 2000


class Defaults(forms.Form):
    language = forms.CharField(
        required=False, max_length=200, help_text="A name, an ISO 639-3 code or a glottocode."
    )
    access = forms.ChoiceField(
        required=False,
        choices=[
            ("", "Not stated"),
            ("open", "Open"),
            ("user", "Registered users"),
            ("closed", "Closed: never released"),
        ],
    )
    licence = forms.CharField(required=False, max_length=200, help_text="Such as CC BY 4.0.")


def folders(request: HttpRequest) -> HttpResponse:
    permissions.admin(request.user)
    context: dict[str, object] = {"roots": settings.ARCHIVE_ROOTS}
    if given := request.GET.get("path"):
        with telling_why_not(request):
            folder = roots.allowed_folder(given)
            archive = Archive.objects.filter(path=str(folder)).first()
            posted = request.POST if request.method == "POST" else None
            flags = archive.defaults if archive else {}
            form = Defaults(
                posted, initial=flags | {"access": parse_access(flags.get("access", ""))}
            )

            inside = roots.folders_in(folder)
            context |= {
                "folder": folder,
                "trail": roots.trail_to(folder),
                "inside": inside[:_MOST_SHOWN],
                "more": len(inside[_MOST_SHOWN:]),
                "archive": archive,
                "form": form,
            }
            if form.is_valid():
                added = roots.add_folder(given, form.cleaned_data)
                return redirect("build", builds.start_build(added).pk)
    return render(request, "adding/folders.html", context)
