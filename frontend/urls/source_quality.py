from django.urls import path

from frontend.views import source_quality

urlpatterns = [
    path("source-quality/", source_quality.overview, name="source-quality"),
    path("source-quality/segments/", source_quality.segments, name="flagged"),
    path("source-quality/<slug:name>/", source_quality.table, name="flag-table"),
]
