from django.urls import path

from frontend.views import alignment

urlpatterns = [path("archives/<int:pk>/aligner/", alignment.aligner, name="aligner")]
