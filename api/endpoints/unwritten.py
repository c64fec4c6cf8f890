"""Which ELAN files to download, to have every correction."""

from rest_framework.request import Request

from api.paging import Page, PageForm, by_id
from api.routing import Routes
from review import unwritten

routes = Routes("Recordings")


@routes("GET /corrections/", PageForm)
def list_corrections(request: Request) -> Page[unwritten.Unwritten]:
    """The transcripts with corrections that their files lack, and the lines transcribed here."""
    return by_id(request, unwritten.recordings_with_lines(request.user), unwritten.lines_in)
