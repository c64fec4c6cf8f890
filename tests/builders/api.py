"""Callers of the API, and an archive with something behind every endpoint."""

import re
from contextlib import contextmanager

import msgspec
from django.core.cache import cache
from django.db import transaction
from django.test import Client
from django.utils import timezone

from api import tokens
from corpus.gates import Role
from corpus.models import (
    AnnotationFile,
    Build,
    Collection,
    Grant,
    Hold,
    Recording,
    Release,
    Removal,
    Segment,
    Tier,
    User,
)
from corpus.releasing import downloads
from corpus.removal import holds, upholding
from corpus.statistics.coverage import save_model
from review import desk, team
from review.queues import QUEUES, SEGMENTS
from review.requests import handling, listening, references
from review.requests.asking import Asked, attach
from tests.builders.archive import EVEN_LINES, LINES

SECRET_LINE = (7000, 7900, "secret ngá")


class Caller:
    """With a token. Paths start after /api/v1."""

    def __init__(self, user=None, **token):
        self.user, headers = user, {}
        if user:
            token = {"name": "test", "days": None, "is_read_only": False} | token
            self.secret = tokens.make_token(user, **token)
            headers["Authorization"] = f"Bearer {self.secret}"
        self.client = Client(headers=headers)

    @classmethod
    def with_role(cls, name, role, collection="hidden"):
        user = User.objects.create(username=name)
        Grant.objects.create(
            user=user, collection=Collection.objects.get(name=collection), role=role
        )
        return cls(user)

    def call(self, method, path, body=None, **query):
        cache.clear()  # which counts requests
        send = getattr(self.client, method.lower())
        if method == "GET":
            return send(f"/api/v1{path}", query)
        return send(f"/api/v1{path}", body, "application/json", query_params=query)

    def get(self, path, **query):
        response = self.call("GET", path, **query)
        assert response.status_code == 200, response.content
        return response.json()

    def send(self, method, path, body=None, **query):
        response = self.call(method, path, body, **query)
        assert response.status_code < 300, response.content
        return response.json() if response.content else None

    def rows(self, path, **query):
        """Of every page."""
        page = self.get(path, **query)
        rows = page["results"]
        while page["next"]:
            page = self.client.get(page["next"]).json()
            rows += page["results"]
        return rows

    def answer(self, item, **body):
        seen = self.get(f"/review/{item}/")["seen"]
        return self.call("POST", f"/review/{item}/answer/", {"seen": seen, **body})


def problem(response):
    """An error's status and code, provided that it has the one shape."""
    assert response.json().keys() == {"error"}
    assert response.json()["error"].keys() == {"code", "message"}
    return response.status_code, response.json()["error"]["code"]


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def fill(archive):
    """All that is in the collection `hidden` has "secret" in its name or text."""
    tier = {"tx@Secretia Okoo": [*LINES, SECRET_LINE]}
    archive.session("hidden/secret", tier, silent=(6900, 8000))
    archive.session("hidden/secret-doubt", {"tx": EVEN_LINES})
    archive.session("hidden/secret-ainu", {"tx": [(500, 2000, "secret kamuy ne wa")]})
    archive.session("hidden/secret-twice", {"tx": [(500, 2000, "secret wé tsá ya")]})
    revised = {"tx": [(500, 2000, "secret wé tsá mbóa")]}
    archive.transcript("hidden/secret-twice_v2.eaf", revised, media="secret-twice.wav")
    archive.session("shown/frog", {"tx": [(500, 2000, "okoo wé tsá ya")]})
    archive.sheet(
        {"file": "hidden/secret-ainu.wav", "language": "Ainu"},
        {"file": "shown/frog.wav", "language": "eus"},
    )


class Places:
    """What fills each endpoint's path, all of it in the collection `hidden` of a built `fill`."""

    def __init__(self, owner):
        recording = Recording.objects.get(file__path="hidden/secret.wav")
        segment = Segment.objects.get(reason="no_speech")
        collection, release = recording.session.collection, Release.objects.get()
        annotated = AnnotationFile.objects.get(recording=recording)

        rows = {
            "tiers": Tier.objects.get(outcome="review"),
            "segments": segment,
            "pairings": annotated,
            "versions": Recording.objects.get(file__path="hidden/secret-twice.wav"),
            "quality": recording,
            "languages": Recording.objects.get(language_name="Ainu"),
        }
        self.items = {name: QUEUES[name].item(row) for name, row in rows.items()}
        self.seen = {name: desk.seen(QUEUES[name], row) for name, row in rows.items()}

        colleague = Caller.with_role("secret-colleague", Role.VIEWER).user
        desk.ask(SEGMENTS, segment, "A secret question", owner)
        team.invite(collection, Role.VIEWER, owner)
        downloads.make_link(release, "A secret researcher", owner)

        self.scope = references.of_recording(rows["versions"], "secret")
        request, _ = handling.enter(Asked("en", "A secret song"), owner)
        hold = holds.place(self.scope.hold(0, 100), is_confirmed=False)
        attach(request, hold)

        self.ids = {
            "requests": request.pk,
            "holds": hold.pk,
            "removals": _past_removal(self.scope).pk,
            "listening-links": listening.make(self.scope.hold(), 1, owner, request).pk,
            "archives": recording.archive_id,
            "builds": Build.objects.get().pk,
            "collections": collection.pk,
            "invitations": collection.invitations.get().pk,
            "links": release.links.get().pk,
            "models": save_model("Ours", "mdw").pk,
            "recordings": recording.pk,
            "releases": release.pk,
            "roles": colleague.grants.get().pk,
            "sessions": recording.session_id,
            "speakers": segment.speaker_id,
            "tokens": tokens.tokens_of(colleague).get().pk,
            "transcripts": annotated.pk,
        }

    def values(self, template):
        """For a path as the schema has it."""
        named = {"queue": "segments", "table": "languages", "code": "mdw", "check": "no_speech"}
        values = {}
        for before, name in re.findall(r"([^/]+)(?=/\{(\w+)\})", template):
            if name == "slug":
                values[name] = self.items.get(before, self.items["segments"]).partition("/")[2]
            else:
                values[name] = named.get(name) or self.ids[before]
        return values


def _past_removal(scope):
    """Only its rows, since a real one would leave nothing to call the other endpoints on."""
    now, receipt = timezone.now(), upholding.preview([scope.hold()]).receipt
    removal = Removal.objects.create(
        reason="A secret reason", made_at=now, finished_at=now, receipt=msgspec.to_builtins(receipt)
    )
    Hold.objects.create(collection_id=scope.collection, state="upheld", removal=removal)
    return removal
