from django.urls import path

from frontend.views import audio, elan, overview, portraits, recordings, segments, statistics, team

urlpatterns = [
    path("", overview.overview, name="overview"),
    path("waiting.json", overview.waiting, name="waiting"),
    path("files/", overview.files, name="files"),
    path("statistics/", statistics.statistics, name="statistics"),
    path("statistics/models/", statistics.models, name="models"),
    path("statistics/<slug:name>/", statistics.table, name="table"),
    path("languages/", statistics.table, {"name": "languages"}, name="language-list"),
    path("languages/<slug:code>/", portraits.language, name="language"),
    path("languages/<slug:code>/words/", portraits.words, name="words"),
    path("languages/<slug:code>/characters.csv", portraits.characters, name="characters"),
    path("families/<path:name>/", statistics.family, name="family"),
    path("collections/", team.collections, name="collections"),
    path("sessions/<int:pk>/", portraits.session, name="session"),
    path("speakers/", portraits.speakers, name="speakers"),
    path("speakers/<int:pk>/", portraits.speaker, name="speaker"),
    path("search/", segments.segments, name="search"),
    path("recordings/", recordings.recordings, name="recordings"),
    path("recordings/<int:pk>/", recordings.recording, name="recording"),
    path("recordings/<int:pk>/audio", audio.clip, name="audio"),
    path("recordings/<int:pk>/peaks", audio.waveform, name="peaks"),
    path("recordings/<int:pk>/turns.eaf", elan.of_turns, name="turns"),
    path("transcripts/<int:pk>/corrected.eaf", elan.corrected, name="corrected"),
]
