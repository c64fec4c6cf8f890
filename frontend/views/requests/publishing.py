"""Choosing what a collection's public catalogue shows."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from frontend.pages import page_of, telling_why_not
from review import permissions
from review.requests import inbox, listings
from review.requests.models import PublicCatalogue


def listed(request: HttpRequest) -> HttpResponse:
    own = inbox.stewarded(permissions.steward(request.user)).select_related("public_catalogue")
    return render(request, "requests/catalogues.html", {"page": page_of(request, own)})


def one(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(inbox.stewarded(permissions.steward(request.user)), pk=pk)
    catalogue = PublicCatalogue.objects.filter(pk=pk).first() or PublicCatalogue()
    languages = listings.languages_of(collection)
    names = {key: "; ".join(catalogue.local_names.get(key, ())) for key in languages}

    if request.method == "POST":
        names = {key: request.POST.get(f"names-{key}", "") for key in languages}
        with telling_why_not(request):
            listings.publish(collection, request.POST.get("extent", ""), names)
            messages.success(request, "Saved.")
            return redirect("catalogue", pk)

    context = {
        "collection": collection,
        "extent": catalogue.extent,
        "extents": PublicCatalogue.Extent.choices,
        "languages": [(key, name, names[key]) for key, name in languages.items()],
    }
    return render(request, "requests/catalogue.html", context)
