from django.urls import path

from frontend.views import elan

urlpatterns = [path("corrections/", elan.corrections, name="corrections")]
