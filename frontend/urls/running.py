from django.urls import path

from frontend.views import jobs

urlpatterns = [
    path("archives/<int:pk>/rebuild/", jobs.rebuild, name="rebuild"),
    path("jobs/", jobs.jobs, name="jobs"),
    path("builds/<int:pk>/", jobs.build, name="build"),
    path("builds/<int:pk>/stop/", jobs.stop, name="stop"),
    path("builds/<int:pk>/pause/", jobs.pause, name="pause"),
    path("builds/<int:pk>/resume/", jobs.resume, name="resume"),
    path("builds/<int:pk>/retry/", jobs.retry, name="retry"),
    path("health/", jobs.health_report, name="health"),
]
