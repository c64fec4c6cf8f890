from django.urls import path

from frontend.views import (
    audio,
    elan,
    overview,
    recordings,
    team,
)

urlpatterns = [
    path("", overview.overview, name="overview"),
    path("files/", overview.files, name="files"),
    path("recordings/", recordings.recordings, name="recordings"),
    path("recordings/<int:pk>/", recordings.recording, name="recording"),
    path("recordings/<int:pk>/audio", audio.clip, name="audio"),
    path("recordings/<int:pk>/peaks", audio.waveform, name="peaks"),
    path("recordings/<int:pk>/turns.eaf", elan.of_turns, name="turns"),
    path("transcripts/<int:pk>/corrected.eaf", elan.corrected, name="corrected"),
    path("collections/", team.collections, name="collections"),
]
