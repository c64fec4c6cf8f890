"""Searching what stewards have chosen to show."""

from django.http import HttpRequest, HttpResponse

from corpus.pipeline.metadata.occasion import years_in
from frontend.pages import cursor_of
from frontend.views.removal import public
from review.requests import catalogue

_MAX_LETTERS = 200


@public.public
def search(request: HttpRequest) -> HttpResponse:
    language, place, year = (
        request.GET.get(name, "")[:_MAX_LETTERS].strip() for name in ("language", "place", "year")
    )
    page = catalogue.search(language, place, year, cursor_of(request))

    context = {
        "entries": page.rows,
        "after": page.after,
        "is_year_unclear": bool(year) and not years_in(year),
    }
    return public.page(request, "catalogue", context)
