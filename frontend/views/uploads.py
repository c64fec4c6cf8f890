"""Choosing a collection, and dropping files on its page."""

from django.contrib import messages
from django.db.models import Exists, OuterRef, Q
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from corpus import accounting
from corpus.gates import Role, visible_to
from corpus.models import Archive, Collection, Deposit, Recording
from corpus.pipeline.errors import Refusal
from corpus.pipeline.release.recipe import Recipe
from corpus.pipeline.subsets import LABELLED
from corpus.releasing import asking
from corpus.uploads import deposits, placing, receiving
from frontend.pages import page_of, telling_why_not, whole_number
from frontend.views.folders import Defaults
from review import permissions

_MOST_SHOWN = 500


def add_files(request: HttpRequest) -> HttpResponse:
    user = permissions.steward(request.user)
    if request.method == "POST":
        permissions.admin(request.user)
        pk = whole_number(request.POST.get("archive"), default=0)
        archive = permissions.archive(user, pk) if pk else None
        with telling_why_not(request):
            made = deposits.new_collection(request.POST.get("name", ""), archive)
            return redirect("uploads", made.pk)

    held = accounting.present(Recording.objects.filter(session__collection=OuterRef("pk")))
    own = visible_to(user, Role.STEWARD).filter(Q(Exists(held)) | Q(deposit__isnull=False))
    context = {
        "page": page_of(request, own.select_related("archive").only("name", "archive__path")),
        "archives": Archive.objects.only("path").order_by("pk") if user.is_superuser else [],
    }
    return render(request, "adding/collections.html", context)


def uploads(request: HttpRequest, pk: int) -> HttpResponse:
    collection = permissions.collection(request.user, pk, Role.STEWARD)
    if request.method == "POST":
        with telling_why_not(request):
            return _act(request, collection)
        return redirect("uploads", pk)

    receiving.expire()
    deposit = Deposit.objects.filter(collection=collection).first()
    wanted = request.GET.get("q", "").casefold()
    files = deposits.listing(deposit) if deposit else []
    files = [file for file in files if wanted in file.path.casefold()]
    context = {
        "collection": collection,
        "form": Defaults(initial=deposit.defaults if deposit else None),
        "files": files[:_MOST_SHOWN],
        "more": len(files[_MOST_SHOWN:]),
        "unfinished": receiving.uploads_of(permissions.author(request.user)).filter(
            deposit=deposit, outcome=""
        ),
        "most_bytes": receiving.MAX_MEDIA_BYTES,
    }
    return render(request, "adding/uploads.html", context)


@require_safe
def earlier_version(request: HttpRequest, pk: int) -> HttpResponseBase:
    collection = permissions.collection(request.user, pk, Role.STEWARD)
    deposit = Deposit.objects.filter(collection=collection).first()
    path = request.GET.get("path", "")
    version = deposit and deposits.version_at(deposit, path, request.GET.get("version", ""))
    if not version:
        raise Http404

    name, kind = path.rpartition("/")[2], "application/octet-stream"
    return FileResponse(version.open("rb"), as_attachment=True, filename=name, content_type=kind)


def _act(request: HttpRequest, collection: Collection) -> HttpResponse:
    user, posted = permissions.author(request.user), request.POST
    if "build" in posted:
        recipe = Recipe(collections=(collection.name,), only=LABELLED, private=True)
        asking.ask_for(user, collection.archive, recipe)
        return redirect("releases")

    if "discard" in posted:
        for upload in receiving.uploads_of(user).filter(pk=whole_number(posted["discard"])):
            receiving.discard(upload)
    elif "withdraw" in posted:
        placing.withdraw(deposits.deposit_for(collection), posted.get("withdraw", ""))
        messages.success(request, "The next build leaves it out. It is kept as an earlier version.")
    else:
        form = Defaults(posted)
        if not form.is_valid():
            raise Refusal(" ".join(f"{name}: {errors[0]}" for name, errors in form.errors.items()))
        deposits.set_defaults(collection, form.cleaned_data)
        messages.success(request, "Saved, for the next build.")
    return redirect("uploads", collection.pk)
