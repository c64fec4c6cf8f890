from django.urls import path

from frontend.views import probes

urlpatterns = [
    path("runs/probes/", probes.probes, name="probes"),
    path("runs/probes/new/", probes.new_probe, name="new-probe"),
]
