"""Signing in: by the link that `tiercel serve` prints, by a password, or by an invitation."""

from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm
from django.contrib.auth.views import LoginView
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare

from corpus.models import User
from corpus.models.events import Topic, record
from frontend.pages import telling_why_not
from review import permissions, signing_in, team, throttle


class Credentials(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        name = self.cleaned_data.get("username")
        if not (self.request and name and self.cleaned_data.get("password")):
            return self.cleaned_data

        mark = self.request.COOKIES.get(_mark_cookie(), "")
        limits = signing_in.limits_on(name, self.request.META["REMOTE_ADDR"], mark)
        throttle.check(*limits)
        try:
            super().clean()
        except ValidationError:
            signing_in.count_failure(name, limits)
            raise

        throttle.forgive(limits[0])
        return self.cleaned_data


class SignIn(LoginView):
    template_name = "sign_in.html"
    authentication_form = Credentials
    next_page = "overview"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        token = request.GET.get("token", "")
        if not (token and constant_time_compare(token, settings.SIGN_IN_TOKEN)):
            return super().get(request, *args, **kwargs)

        login(request, permissions.owner())
        return welcome(request, redirect("overview"))

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().post(request, *args, **kwargs)
        except throttle.Throttled as refusal:
            context = self.get_context_data(form=Credentials(request), problem=refusal)
            headers = {"Retry-After": str(refusal.seconds)}
            return self.render_to_response(context, status=429, headers=headers)

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        return welcome(self.request, super().form_valid(form))

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(**context, is_shared=bool(settings.PUBLIC_URL))


class NewUser(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username", "email"]
        help_texts = {
            "username": "Others see it beside your decisions. It has no spaces.",
            "email": "Optional. It lets you reset a forgotten password.",
        }
        error_messages = {
            "username": {"invalid": "Use letters, digits and . - _ + @ only, with no spaces."}
        }

    def clean_username(self) -> str:
        name = str(super().clean_username())
        if name.casefold() == permissions.OWNER:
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
            record(Topic.ROLES, "invitation accepted", invited.collection_id, id=invited.pk)
            return welcome(request, redirect("overview"))
    return render(
        request,
        "team/join.html",
        {"invited": invited, "form": form},
        status=200 if invited else 404,
    )


def welcome(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Log the sign-in that has just been made, and know this browser at the next one."""
    record(Topic.ACCOUNTS, "signed in")
    response.set_cookie(
        _mark_cookie(),
        signing_in.mark_for(permissions.author(request.user)),
        max_age=signing_in.KNOWN_FOR,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def _mark_cookie() -> str:
    return f"{settings.SESSION_COOKIE_NAME}-known"
