from django.urls import path

from frontend.views import probes

urlpatterns = [
    path("probes/", probes.probes, name="probes"),
    path("probes/new/", probes.new_probe, name="new-probe"),
]
