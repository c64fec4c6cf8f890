from django.urls import path

from frontend.views import (
    builds,
)

urlpatterns = [
    path("releases/", builds.releases, name="releases"),
    path("releases/<int:pk>/", builds.release, name="release"),
]
