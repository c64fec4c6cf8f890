"""Signing in: by the link that `tiercel serve` prints, by a password, or by an invitation."""

from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.hashers import make_password
from django.contrib.auth.views import LoginView
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare

from corpus.models import User
from frontend.pages import telling_why_not
from review import team

OWNER = "owner"  # whoever can read the terminal


class SignIn(LoginView):
    template_name = "sign_in.html"
    next_page = "overview"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        token = request.GET.get("token", "")
        if not (token and constant_time_compare(token, settings.SIGN_IN_TOKEN)):
            return super().get(request, *args, **kwargs)

        owner, _ = User.objects.get_or_create(
            username=OWNER, defaults={"is_superuser": True, "password": make_password(None)}
        )
        login(request, owner)
        return redirect("overview")


class NewUser(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]

    def clean_username(self) -> str:
        name = str(super().clean_username())
        if name.casefold() == OWNER:
            raise ValidationError("That name is reserved.")
        return name


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    """An invitation's page. Opening it changes nothing, since mail programs follow links."""
    invited = team.invitation(token)
    form = NewUser(request.POST if request.method == "POST" else None)

    if invited and request.method == "POST" and (request.user.is_authenticated or form.is_valid()):
        with telling_why_not(request), transaction.atomic():
            user = request.user if isinstance(request.user, User) else form.save()
            team.accept(invited, user)
            login(request, user)
            return redirect("overview")
    return render(
        request,
        "team/join.html",
        {"invited": invited, "form": form},
        status=200 if invited else 404,
    )
