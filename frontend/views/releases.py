"""Listing releases, one release's page, and its download links."""

from django.contrib import messages
from django.db.models import QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from corpus import accounting, builds, home
from corpus.models import Build, Release
from corpus.pipeline.release.card_terms import fingerprint
from corpus.pipeline.release.recipe import recipe_from
from corpus.releasing import downloads
from corpus.releasing.exports import manifest_in
from corpus.releasing.previews import contents_of
from corpus.releasing.withholding import bars_on
from corpus.removal.folders import holding_removed_clips
from corpus.rights.changing import end_embargoes
from frontend.pages import asking_to_send, telling_why_not, whole_number
from frontend.views.recipes import address_of
from review import permissions
from review.links import link_to

_MOST_LISTED = 200


def releases(request: HttpRequest) -> HttpResponse:
    own = (
        Build.objects.filter(order__author=permissions.steward(request.user)).order_by("pk").last()
    )
    context = {
        "releases": _listed(request),
        "own": own,
        "steps": builds.progress(own) if own else [],
    }
    return render(request, "releases/list.html", context)


def to_download(request: HttpRequest) -> HttpResponse:
    return render(request, "releases/downloads.html", {"releases": _listed(request)})


def release(request: HttpRequest, pk: int) -> HttpResponse:
    found = permissions.release(request.user, pk)
    manifest, recipe = manifest_in(found), recipe_from(found.recipe)
    end_embargoes()
    context = {
        "release": found,
        "manifest": manifest,
        "fingerprint": fingerprint(manifest),
        "recipe": recipe,
        "again": address_of(found.archive_id, recipe),
        "contents": contents_of(found),
        "bars": bars_on(found),
        "train_only": accounting.train_only_languages(found),
    }
    if permissions.author(request.user).is_superuser:
        later = found.archive.releases.filter(name="", version__gt=found.version)
        new = accounting.decisions_new_in(found)
        decisions = list(new.select_related("author")[:_MOST_LISTED])
        paths = accounting.paths_of(found.archive, decisions)
        context |= {
            "out": "" if found.name or later.exists() else found.archive.out,
            "folders_behind": holding_removed_clips(),
            "settings_file": home.settings_file(),
            "decisions": [(one, paths.get(one.recording_key, "")) for one in decisions],
            "decision_count": new.count(),
            "links": downloads.live_links().filter(release=found).order_by("pk"),
            "downloads": found.downloads.order_by("-pk")[:_MOST_LISTED],
        }
    return render(request, "releases/release.html", context)


@require_POST
def links(request: HttpRequest, pk: int) -> HttpResponse:
    user, found = permissions.admin(request.user), get_object_or_404(Release, pk=pk)
    if "withdraw" in request.POST:
        found.links.filter(pk=whole_number(request.POST["withdraw"])).delete()
        return redirect("release", pk)

    with telling_why_not(request):
        token = downloads.make_link(found, request.POST.get("label", ""), user)
        link = link_to(request, "download-link", token)
        messages.success(request, asking_to_send(link, f"for {downloads.VALID_FOR.days} days"))
    return redirect("release", pk)


def _listed(request: HttpRequest) -> QuerySet[Release]:
    found = downloads.releases_for(request.user).select_related("archive").defer("manifest")
    latest = found.filter(
        pk__in=list(found.order_by("-pk").values_list("pk", flat=True)[:_MOST_LISTED])
    )
    sums = latest.annotate(clips=Sum("shards__clips", default=0), ms=Sum("shards__ms", default=0))
    return sums.order_by("-pk")
