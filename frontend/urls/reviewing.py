from django.urls import path

from frontend.views import (
    metadata,
    team,
    terms,
    workbench,
)
from review.queues import QUEUES

urlpatterns = [
    *(path(f"review/{name}/", workbench.listing, {"name": name}, name=name) for name in QUEUES),
    path("review/undo/", workbench.undo, name="undo"),
    path("review/<slug:name>/next/", workbench.next_item, name="next"),
    path("review/<slug:name>/<slug:slug>/", workbench.item, name="item"),
    path("questions/", team.questions, name="questions"),
    path("disagreements/", team.disagreements, name="disagreements"),
    path("collections/<int:pk>/", team.collection, name="collection"),
    path("metadata/", metadata.in_bulk, name="metadata"),
    path("metadata/<int:pk>/", metadata.of_recording, name="correct"),
    path("terms/", terms.terms, name="terms"),
]
