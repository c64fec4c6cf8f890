"""Changing a password, and replacing a forgotten one."""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.contrib.auth.views import PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache

from corpus.models import User
from frontend.pages import page_of, telling_why_not, whole_number
from frontend.views.sign_in import welcome
from review import passwords, permissions, throttle

# Someone who finds a browser signed in must not be able to guess the password here.
_CHANGES = throttle.Limit("password changes", 10, timedelta(minutes=15))


class Forgotten(forms.Form):
    email = forms.EmailField(label="E-mail address", max_length=254)


class NewPassword(PasswordResetConfirmView):
    template_name = "accounts/new_password.html"
    post_reset_login = True
    success_url = reverse_lazy("overview")

    def get_user(self, uidb64: str) -> Any:
        user = super().get_user(uidb64)
        return user if user and user.is_active else None

    def form_valid(self, form: Any) -> HttpResponse:
        """Whoever had the old password may have made tokens with it."""
        response = welcome(self.request, super().form_valid(form))
        form.user.api_tokens.all().delete()
        messages.success(self.request, "Your password is changed, and your API tokens revoked.")
        return response


def change(request: HttpRequest) -> HttpResponse:
    user = permissions.author(request.user)
    kind = PasswordChangeForm if user.has_usable_password() else SetPasswordForm
    form = kind(user)

    if request.method == "POST":
        with telling_why_not(request):
            throttle.spend(_CHANGES.of(user.pk))
            form = kind(user, request.POST)
            if form.is_valid():
                update_session_auth_hash(request, form.save())
                messages.success(request, "Changed. Your other browsers are signed out.")
                return redirect("password")
    return render(request, "accounts/password.html", {"form": form})


@login_not_required
def forgotten(request: HttpRequest) -> HttpResponse:
    form = Forgotten(request.POST if request.method == "POST" else None)
    can_send = passwords.can_send_links()

    if can_send and form.is_valid():
        with telling_why_not(request):
            passwords.send_reset_links(form.cleaned_data["email"], request.META["REMOTE_ADDR"])
            messages.success(request, "If an account has that address, a link is on its way to it.")
        return redirect("forgotten-password")
    return render(request, "accounts/forgotten.html", {"form": form, "can_send": can_send})


@never_cache
def accounts(request: HttpRequest) -> HttpResponse:
    """A new link is in this one response, and never in the session."""
    permissions.admin(request.user)
    users = User.objects.filter(is_active=True)
    context: dict[str, object] = {"page": page_of(request, users)}

    if request.method == "POST":
        user = get_object_or_404(users, pk=whole_number(request.POST.get("user")))
        with telling_why_not(request):
            context |= {"link": passwords.reset_link(user), "link_for": user}
    return render(request, "accounts/list.html", context)
