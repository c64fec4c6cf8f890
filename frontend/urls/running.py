from django.urls import path

from frontend.views import jobs

urlpatterns = [
    path("archives/<int:pk>/rebuild/", jobs.rebuild, name="rebuild"),
    path("jobs/", jobs.jobs, name="jobs"),
    path("builds/<int:pk>/", jobs.build, name="build"),
    path("builds/<int:pk>/stop/", jobs.stop, name="stop"),
]
