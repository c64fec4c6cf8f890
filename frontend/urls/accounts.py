from django.contrib.auth.views import LogoutView
from django.urls import path

from frontend.views import (
    sign_in,
)

urlpatterns = [
    path("sign-in/", sign_in.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(next_page="sign-in"), name="sign-out"),
    path("join/<str:token>/", sign_in.join, name="join"),
]
