from django.contrib.auth.views import LogoutView
from django.urls import path

from frontend.views import (
    audio,
    builds,
    elan,
    metadata,
    overview,
    recordings,
    sign_in,
    team,
    terms,
    workbench,
)
from review.queues import QUEUES

urlpatterns = [
    path("", overview.overview, name="overview"),
    path("files/", overview.files, name="files"),
    path("sign-in/", sign_in.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(next_page="sign-in"), name="sign-out"),
    path("recordings/", recordings.recordings, name="recordings"),
    path("recordings/<int:pk>/", recordings.recording, name="recording"),
    path("recordings/<int:pk>/audio", audio.clip, name="audio"),
    path("recordings/<int:pk>/peaks", audio.waveform, name="peaks"),
    path("recordings/<int:pk>/turns.eaf", elan.of_turns, name="turns"),
    path("transcripts/<int:pk>/corrected.eaf", elan.corrected, name="corrected"),
    *(path(f"review/{name}/", workbench.listing, {"name": name}, name=name) for name in QUEUES),
    path("review/undo/", workbench.undo, name="undo"),
    path("review/<slug:name>/next/", workbench.next_item, name="next"),
    path("review/<slug:name>/<slug:slug>/", workbench.item, name="item"),
    path("questions/", team.questions, name="questions"),
    path("disagreements/", team.disagreements, name="disagreements"),
    path("collections/", team.collections, name="collections"),
    path("collections/<int:pk>/", team.collection, name="collection"),
    path("join/<str:token>/", sign_in.join, name="join"),
    path("metadata/", metadata.in_bulk, name="metadata"),
    path("metadata/<int:pk>/", metadata.of_recording, name="correct"),
    path("terms/", terms.terms, name="terms"),
    path("archives/<int:pk>/rebuild/", builds.rebuild, name="rebuild"),
    path("jobs/", builds.jobs, name="jobs"),
    path("builds/<int:pk>/", builds.build, name="build"),
    path("builds/<int:pk>/stop/", builds.stop, name="stop"),
    path("releases/", builds.releases, name="releases"),
    path("releases/<int:pk>/", builds.release, name="release"),
]
