"""Telling the audit log whose request is being answered."""

from django.http import HttpRequest, HttpResponse

from corpus.models.events import answering
from frontend.headers import View


def note_who_acts(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        with answering(request):
            return get_response(request)

    return middleware
