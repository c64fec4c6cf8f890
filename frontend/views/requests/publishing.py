"""Choosing what a collection's public catalogue shows."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from corpus.gates import Role
from frontend.pages import page_of, telling_why_not
from review import permissions
from review.requests import inbox, listings
from review.requests.models import PublicCatalogue


def listed(request: HttpRequest) -> HttpResponse:
    own = inbox.stewarded(permissions.steward(request.user)).select_related("public_catalogue")
    return render(request, "requests/catalogues.html", {"page": page_of(request, own)})


def one(request: HttpRequest, pk: int) -> HttpResponse:
    collection = permissions.collection(request.user, pk, Role.STEWARD)
    languages = listings.languages_of(collection)
    extent, names = listings.as_published(collection, languages)

    if request.method == "POST":
        names = {key: request.POST.get(f"names-{key}", "") for key in languages}
        with telling_why_not(request):
            listings.publish(collection, request.POST.get("extent", ""), names)
            messages.success(request, "Saved.")
            return redirect("catalogue", pk)

    context = {
        "collection": collection,
        "extent": extent,
        "extents": PublicCatalogue.Extent.choices,
        "languages": [(key, name, names[key]) for key, name in languages.items()],
    }
    return render(request, "requests/catalogue.html", context)
