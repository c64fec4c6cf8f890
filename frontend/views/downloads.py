"""Accepting a release's terms, and downloading it."""

from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import PurePosixPath
from urllib.parse import quote

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from corpus.models import Download, DownloadLink, Release, User
from corpus.pipeline.digests import digest
from corpus.pipeline.errors import Refusal
from corpus.pipeline.release import parcels
from corpus.pipeline.release.card import size_of
from corpus.pipeline.release.card_terms import fingerprint
from corpus.pipeline.release.formats import FORMATS, description
from corpus.releasing import downloads
from corpus.releasing.exports import exported, manifest_in
from frontend.ranges import resumable
from review import permissions

View = Callable[..., HttpResponseBase]


def terms(request: HttpRequest, pk: int) -> HttpResponse:
    release = permissions.release(request.user, pk)
    return _accepting(request, release, permissions.author(request.user))


@login_not_required
def terms_by_link(request: HttpRequest, token: str) -> HttpResponse:
    link = downloads.link_with(token)
    if not link:
        return _refusal(request, "This link has lapsed, or is not whole. Ask for a new one.", 404)
    return _accepting(request, link.release, link)


def _accepting(request: HttpRequest, release: Release, by: User | DownloadLink) -> HttpResponse:
    form, problem = request.POST, ""
    try:
        downloads.check_open(release)
    except Refusal as refusal:
        return _refusal(request, str(refusal), 403)

    if request.method == "POST":
        try:
            if not form.get("accept"):
                raise Refusal("The terms must be accepted.")
            download = downloads.accept_terms(
                release, by, form.get("name", ""), form.get("email", "")
            )
            return redirect("download", downloads.ticket_for(download))
        except Refusal as refusal:
            problem = str(refusal)

    manifest = manifest_in(release)
    context = {
        "release": release,
        "manifest": manifest,
        "size": size_of(manifest),
        "has_account": isinstance(by, User),
        "name": form.get("name", ""),
        "email": form.get("email", by.email if isinstance(by, User) else ""),
        "problem": problem,
    }
    return render(request, "releases/accept.html", context, status=400 if problem else 200)


def _ticketed(view: View) -> View:
    """The view gets the download in place of its ticket, if that may go on."""

    @wraps(view)
    def checking(request: HttpRequest, ticket: str, **names: str) -> HttpResponseBase:
        download = downloads.download_with(ticket)
        if not download or (download.release.is_private and download.user != request.user):
            return _refusal(request, "This download has lapsed. Accept the terms again.", 404)
        if names.get("format", FORMATS[0]) not in FORMATS:
            raise Http404

        try:
            downloads.check_open(download.release)
            return view(request, download, **names)
        except Refusal as refusal:
            return _refusal(request, str(refusal), 403)

    return login_not_required(require_safe(checking))


@_ticketed
def formats(request: HttpRequest, download: Download) -> HttpResponse:
    context = {
        "release": download.release,
        "fingerprint": fingerprint(manifest_in(download.release)),
        "address": request.build_absolute_uri(request.path),
        "formats": {name: description(name) for name in FORMATS},
    }
    return render(request, "releases/download.html", context)


@_ticketed
def whole(request: HttpRequest, download: Download, format: str) -> HttpResponseBase:
    release = download.release
    export = exported(release, format)
    name = f"release-{release.version}-{format}{'-not-for-distribution' * release.is_private}"
    return _sending(
        request, release, f"{name}.tar", export.sha256, lambda: parcels.as_tar(export.folder, name)
    )


@_ticketed
def addresses(request: HttpRequest, download: Download, format: str) -> HttpResponseBase:
    paths = parcels.files_in(exported(download.release, format).folder)
    base = request.build_absolute_uri(request.path).removesuffix(".txt")
    lines = (f"{base}/{quote(path)}\n" for path in paths)
    return StreamingHttpResponse(lines, content_type="text/plain; charset=utf-8")


@_ticketed
def one_file(request: HttpRequest, download: Download, format: str, path: str) -> HttpResponseBase:
    export = exported(download.release, format)
    member = parcels.member_at(export.folder, path)
    if not member:
        raise Http404

    name, tag = PurePosixPath(path).name, digest(export.sha256, path)
    return _sending(request, download.release, name, tag, lambda: [member])


def _sending(
    request: HttpRequest,
    release: Release,
    name: str,
    tag: str,
    pieces: Callable[[], Iterable[parcels.Piece]],
) -> HttpResponseBase:
    return resumable(
        request,
        name,
        sum(map(parcels.size_of, pieces())),
        tag,
        lambda start, end: downloads.while_open(release, parcels.read(pieces(), start, end)),
    )


def _refusal(request: HttpRequest, message: str, status: int) -> HttpResponse:
    return render(request, "releases/refused.html", {"message": message}, status=status)
