from django.urls import path

from frontend.views import (
    builds,
)

urlpatterns = [
    path("archives/<int:pk>/rebuild/", builds.rebuild, name="rebuild"),
    path("jobs/", builds.jobs, name="jobs"),
    path("builds/<int:pk>/", builds.build, name="build"),
    path("builds/<int:pk>/stop/", builds.stop, name="stop"),
]
