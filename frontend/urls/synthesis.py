from django.urls import path

from frontend.views import synthesis

urlpatterns = [
    path("synthesis/", synthesis.systems, name="systems"),
    path("synthesis/new/", synthesis.new_voice, name="new-voice"),
    path("synthesis/score/", synthesis.score_speech, name="score-speech"),
    path("synthesis/<int:pk>/", synthesis.system, name="system"),
    path("synthesis/<int:pk>/<int:number>.flac", synthesis.utterance, name="utterance"),
]
