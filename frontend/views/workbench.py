"""The one workbench: a queue's list, its next item, an item's page, and undoing."""

from contextlib import suppress
from importlib import import_module
from types import ModuleType
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import NoReverseMatch, reverse
from django.views.decorators.http import require_POST

from corpus.gates import Role, has_role, visible_to
from corpus.pipeline.errors import Refusal
from frontend.filters import address_of
from frontend.pages import telling_why_not, whole_number
from review import cases, desk, evidence, handing_out, permissions
from review.editing import NamesPerson
from review.queues import QUEUES, SEGMENTS, Queue, queue_named


def listing(request: HttpRequest, name: str) -> HttpResponse:
    queue = QUEUES[name]
    context = _bench(queue).listed(request, cases.listed(queue, visible_to(request.user)))
    return render(request, f"review/{name}/list.html", {"queue": queue, **context})


def next_item(request: HttpRequest, name: str) -> HttpResponse:
    queue, user, audit = queue_named(name), permissions.author(request.user), None
    if number := request.GET.get("audit"):
        audit = permissions.audit(user, whole_number(number))
    if "afresh" in request.GET:
        handing_out.forget_skips(queue, user)

    if found := handing_out.next_item(queue, user, request.GET.getlist("not"), audit):
        return redirect(address_of(found) + (f"?audit={audit.pk}" if audit else ""))
    if "afresh" in request.GET:
        messages.info(request, "Nothing here waits for you. Colleagues may have what is listed.")
    return redirect("collection", audit.collection_id) if audit else redirect(name)


def item(request: HttpRequest, name: str, slug: str) -> HttpResponse:
    queue = queue_named(name)
    row = queue.find(visible_to(request.user), slug)
    if request.method != "POST":
        return _page(request, queue, row) if row else _gone(request, queue, slug)

    if desk.is_saved(request.POST.get("token", ""), permissions.author(request.user)):
        return _onwards(request, queue, "Saved.")
    if not row:
        return _gone(request, queue, slug)
    permissions.require(request.user, queue.collection_of(row), Role.REVIEWER)

    try:
        return _onwards(request, queue, _act(request, queue, row))
    except Refusal as refusal:
        return _page(request, queue, row, refusal)


@require_POST
def undo(request: HttpRequest) -> HttpResponse:
    with telling_why_not(request):
        action = desk.undo(permissions.author(request.user))
        messages.success(request, f"Undone: {action.summary}")
        return redirect(address_of(action.item))

    with suppress(NoReverseMatch):
        return redirect(address_of(request.POST.get("item", "")))
    return redirect("overview")


def _act(request: HttpRequest, queue: Queue, row: Any) -> str:
    form, user = request.POST, permissions.author(request.user)
    if form.get("do") == "skip":
        handing_out.skip(queue.item(row), user)
        return "Skipped."
    if form.get("do") == "ask":
        desk.ask(queue, row, form.get("comment", ""), user)
        return "Left for a colleague, under Questions."

    answer = _bench(queue).answer(request, row)
    sent = desk.Sent(form.get("seen", ""), form.get("token", ""), is_for_audit="audit" in form)
    return desk.submit(queue, row, answer, sent, user)


def _onwards(request: HttpRequest, queue: Queue, message: str) -> HttpResponse:
    """The page's script has moved on already, and needs only to hear how it went."""
    if not request.accepts("text/html"):
        count = queue.count(visible_to(request.user))
        return JsonResponse({"message": message, "queue": queue.name, "waiting": count})
    messages.success(request, message)
    return redirect("next", queue.name)


def _page(
    request: HttpRequest, queue: Queue, row: Any, refusal: Refusal | None = None
) -> HttpResponse:
    user = permissions.author(request.user)
    name = queue.item(row)
    collection = queue.collection_of(row)
    can_review = has_role(user, collection, Role.REVIEWER)
    sampled = desk.audited(name).first() if "audit" in request.GET else None
    context = {
        "queue": queue,
        "item": name,
        "collection": collection,
        "seen": desk.seen(queue, row),
        "can_review": can_review,
        "can_steward": has_role(user, collection, Role.STEWARD),
        "holder": handing_out.claim(name, user) if can_review else None,
        "blind": bool(sampled),
        "next": reverse("next", args=[queue.name])
        + (f"?audit={sampled.audit_id}" if sampled else ""),
        "history": [] if sampled else desk.history(queue, row, user),
        "refusal": refusal,
        "was_warned": isinstance(refusal, NamesPerson),
        "yours": request.POST.getlist("text"),
        **_bench(queue).shown(request, row),
    }
    return render(
        request, f"review/{queue.name}/item.html", context, status=409 if refusal else 200
    )


def _gone(request: HttpRequest, queue: Queue, slug: str) -> HttpResponse:
    """A segment's address has its times, so a colleague's edit can leave it with none."""
    now = evidence.in_place_of(slug, visible_to(request.user)) if queue is SEGMENTS else []
    if not now and not request.POST.getlist("text"):
        raise Http404
    context = {"now": now, "yours": request.POST.getlist("text")}
    return render(request, "review/gone.html", context, status=409 if request.POST else 200)


def _bench(queue: Queue) -> ModuleType:
    return import_module(f"frontend.benches.{queue.name}")
