"""What the API has for browsers: its schema and docs, and the page of a user's tokens."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from api import tokens
from api.schema import document
from corpus.pipeline.errors import Refusal
from corpus.statistics.scope import cleaned
from review import permissions


class TokenForm(forms.Form):
    name = forms.CharField(required=False)
    days = forms.IntegerField(required=False)
    is_read_only = forms.BooleanField(required=False)


@login_not_required
@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return JsonResponse(document())


@login_not_required
@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")


@never_cache
def token_list(request: HttpRequest) -> HttpResponse:
    """A new secret is in this one response, and never in the session."""
    user, secret, problem = permissions.author(request.user), "", ""
    if request.method == "POST":
        try:
            secret = tokens.make_token(user, **cleaned(TokenForm(request.POST)))
        except Refusal as refusal:
            problem = str(refusal)

    context = {
        "tokens": tokens.tokens_of(user),
        "secret": secret,
        "problem": problem,
        "most_days": tokens.MAX_DAYS,
        "most_characters": tokens.MAX_NAME_LENGTH,
    }
    return render(request, "api/tokens.html", context, status=400 if problem else 200)


@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(tokens.tokens_of(permissions.author(request.user)), pk=pk)
    token.delete()
    messages.success(request, f"Revoked “{token.name}”.")
    return redirect("tokens")
