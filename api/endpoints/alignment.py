"""Turning an archive's alignment checks on and off."""

from msgspec import Struct
from rest_framework.request import Request

from api.endpoints.builds import Progress, progress_of
from api.routing import Routes
from experiments.alignment.choice import rebuild_with
from experiments.alignment.standing import AlignerStanding, standing_of
from review import permissions

routes = Routes("Archives and builds")


class AskedAligner(Struct, forbid_unknown_fields=True):
    """`model` is a CTC checkpoint's name on the hub, its folder, `default` or `off`."""

    model: str


@routes("GET /archives/<id:pk>/aligner/")
def get_aligner(request: Request, pk: int) -> AlignerStanding:
    """The model that checks an archive's transcripts, and what it holds back. For admins."""
    return standing_of(permissions.archive(request.user, pk))


@routes("POST /archives/<id:pk>/aligner/", status=202)
def choose_aligner(request: Request, pk: int, body: AskedAligner) -> Progress:
    """Turn the alignment checks on or off, for good, and rebuild. For admins."""
    return progress_of(rebuild_with(permissions.archive(request.user, pk), body.model))
