"""A language's drafts: having them made, and going through them."""

import re

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from corpus.gates import Role, visible_to
from corpus.jobs import sweeper
from corpus.models import Build, Language
from experiments.drafts import ordering, progress, selectors
from experiments.drafts.obstacles import obstacles_to, stock_of
from experiments.runs.reports import summary_of
from experiments.runs.selectors import runs_for
from frontend.filters import address_of
from frontend.pages import page_of, telling_why_not, whole_number
from frontend.views.jobs import listening
from review import handing_out, permissions
from review.queues import SEGMENTS


def of_language(request: HttpRequest, code: str) -> HttpResponse:
    language = permissions.language(request.user, code)
    if request.method == "POST":
        return _start(request, language)

    recordings = selectors.drafted_recordings(language, visible_to(request.user))
    page = page_of(request, recordings.select_related("file").defer("fields", "file__facts"))
    counts = selectors.counts_in(page.rows)
    context = loop_context(request, language) | {
        "page": page,
        "rows": [(one, *counts[one.pk]) for one in page.rows],
    }

    drafting = progress.latest_drafting(language)
    run = runs_for(request.user).filter(draftings=drafting).first() if drafting else None
    if run and run.finished_at:
        context["run"] = summary_of(run)
    if drafting and ordering.may_follow(permissions.author(request.user), drafting):
        context["drafting"] = drafting
        if drafting.build.state == Build.State.RUNNING:
            context |= {"standing": progress.standing_of(drafting), "phases": progress.PHASES}
            context |= listening(sweeper.live_workers())
    return render(request, "drafts/language.html", context)


def loop_context(request: HttpRequest, language: Language) -> dict[str, object]:
    """For the button, here and on the language's own page."""
    collections = visible_to(request.user)
    stock = stock_of(language, collections)
    to_review = selectors.drafted_recordings(language, visible_to(request.user, Role.REVIEWER))
    return {
        "language": language,
        "stock": stock,
        "obstacles": obstacles_to(stock),
        "is_drafting": language.draftings.filter(build__state=Build.State.RUNNING).exists(),
        "has_drafts": selectors.drafted_recordings(language, collections).exists(),
        "can_begin": selectors.waiting_in(to_review).exists(),
    }


def next_draft(request: HttpRequest, code: str) -> HttpResponse:
    language = permissions.language(request.user, code)
    user = permissions.author(request.user)
    query = request.GET
    if "afresh" in query:
        handing_out.forget_skips(SEGMENTS, user)

    after = [whole_number(query.get(name), default=0) for name in ("recording", "from")]
    if item := selectors.next_draft(user, language, query.getlist("not"), after):
        return redirect(address_of(item))
    if "afresh" in query:
        messages.info(request, "No draft waits for you. Colleagues may have those that are listed.")
    return redirect("drafts", code)


@require_POST
def stop(request: HttpRequest, code: str) -> HttpResponse:
    language = permissions.language(request.user, code)
    ordering.stop_for(permissions.author(request.user), language)
    return redirect("drafts", code)


def _start(request: HttpRequest, language: Language) -> HttpResponse:
    user, form = permissions.author(request.user), request.POST
    run_id, changes = whole_number(form.get("run"), default=0), changes_in(form.get("changes", ""))
    with telling_why_not(request):
        ordering.order_drafts(user, language, run_id, form.get("model", ""), changes)
    return redirect("drafts", language.code)


def changes_in(text: str) -> dict[str, str]:
    """Settings typed as `steps=500 batch_size=8`, or one to a line."""
    pairs = re.sub(r"\s*[=:]\s*", "=", text).split()
    return dict(pair.rstrip(",;").partition("=")[::2] for pair in pairs)
