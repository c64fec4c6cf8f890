"""Signing in: by the link that `tiercel serve` prints, or by a password if the user has set one."""

from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.hashers import make_password
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.crypto import constant_time_compare

from corpus.models import User


class SignIn(LoginView):
    template_name = "sign_in.html"
    next_page = "overview"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        token = request.GET.get("token", "")
        if not (token and constant_time_compare(token, settings.SIGN_IN_TOKEN)):
            return super().get(request, *args, **kwargs)

        owner, _ = User.objects.get_or_create(
            username="owner", defaults={"is_superuser": True, "password": make_password(None)}
        )
        login(request, owner)
        return redirect("overview")
