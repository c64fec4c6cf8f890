"""Every route outside the API's schema: the least role that it takes, and a visit."""

from dataclasses import dataclass, field
from urllib.parse import urlencode

from django.urls import reverse

from corpus.gates import Role
from corpus.models import Collection, Hold, Release, User
from corpus.releasing import downloads
from corpus.uploads import deposits, receiving
from review import passwords, team
from review.queues import QUEUES
from review.requests import handling, listening
from review.requests.deciding import scope_digest
from review.requests.models import ListeningLink, RemovalRequest
from tests.builders.endpoints import (
    ANYONE,
    NOBODY_ELSE,
    OWNER,
    REVIEWER,
    SIGNED_IN,
    STEWARD,
    VIEWER,
    modules_named,
)
from tests.builders.uploads import TUS, Sender


@dataclass
class Visit:
    args: list = field(default_factory=list)
    get: int | None = None
    post: int | None = None
    form: dict | None = None  # if it has one, posting that must change something
    query: dict = field(default_factory=dict)
    status: int = 200  # an error that is the right answer to someone who is let in
    is_on_their_own: bool = False  # it works on whatever is the caller's, which may be nothing
    has_token: bool = False  # whoever knows its address may see what is behind it
    others: dict = field(default_factory=dict)
    headers: dict = field(default_factory=dict)
    changed_by: tuple = ()
    address: str = ""

    @property
    def methods(self):
        named = {"GET": self.get, "POST": self.post} | self.others
        return {method: least for method, least in named.items() if least is not None}

    @property
    def changes(self):
        return (*self.changed_by, "POST") if self.form is not None else self.changed_by

    def send(self, client, method):
        kind = "offset+octet-stream" if method == "PATCH" else "x-www-form-urlencoded"
        body = b"1" if method == "PATCH" else urlencode(self.form or {}, doseq=True)
        data = b"" if method in ("GET", "HEAD") else body
        address = f"{self.address}?{urlencode(self.query)}"
        return client.generic(method, address, data, f"application/{kind}", headers=self.headers)


def visits_to(places, owner, settings):
    """By the route's name. One that is missing here fails the tests."""
    settings.PUBLIC_URL = "https://corpus.example.org"
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    visits = {
        **_accounts(places, owner),
        **_exploring(places.ids),
        **_reviewing(places),
        **_running(places.ids),
        **_releasing(places.ids, owner),
        **_removing(places, owner),
        **_adding(places.ids, owner),
    }
    for module in modules_named("visits_"):
        visits |= module.visits(places, owner)
    for name, visit in visits.items():
        visit.address = reverse(name, args=visit.args)
    return visits | {None: Visit(get=ANYONE, status=404, address="/api/v0/")}


def _plain(names, least, *args, **options):
    return {name: Visit(list(args), least, **options) for name in names.split()}


def _accounts(places, owner):
    invitation = team.invite(Collection.objects.get(name="hidden"), Role.VIEWER, owner)
    user = User.objects.create(username="forgetful")
    reset = passwords.reset_link(user).split("/")[-3:-1]
    joining = {"username": "new", "password1": "ngá lédi bána", "password2": "ngá lédi bána"}
    return {
        **_plain("sign-in forgotten-password", ANYONE, post=ANYONE),
        **_plain("api-schema api-docs", ANYONE, has_token=True),
        **_plain("password tokens", SIGNED_IN, post=SIGNED_IN, status=400),
        "sign-out": Visit(post=SIGNED_IN, others={"OPTIONS": SIGNED_IN}),
        "join": Visit([invitation], ANYONE, ANYONE, joining, has_token=True),
        "new-password": Visit(reset, ANYONE, ANYONE),
        "accounts": Visit([], OWNER, OWNER, {"user": user.pk}),
        "audit-log": Visit(get=OWNER),
        "revoke-token": Visit([places.ids["tokens"]], post=NOBODY_ELSE),
    }


def _exploring(ids):
    return {
        **_plain("overview waiting collections speakers recordings", SIGNED_IN),
        **_plain("statistics language-list", SIGNED_IN),
        **_plain("language words characters", VIEWER, "mdw"),
        **_plain("recording peaks", VIEWER, ids["recordings"]),
        "table": Visit(["languages"], SIGNED_IN),
        "family": Visit(["Atlantic-Congo"], VIEWER),
        "models": Visit([], OWNER, OWNER, {"name": "Theirs", "codes": "eus"}),
        "session": Visit([ids["sessions"]], VIEWER),
        "speaker": Visit([ids["speakers"]], VIEWER),
        "search": Visit(get=SIGNED_IN, query={"q": "ngá"}),
        "audio": Visit([ids["recordings"]], VIEWER, query={"start": 500, "end": 2100}),
        "turns": Visit([ids["recordings"]], VIEWER, status=404),
        "corrected": Visit([ids["transcripts"]], VIEWER),
    }


def _reviewing(places):
    ids, answer = places.ids, {"seen": places.seen["segments"], "verdict": "reject"}
    correction = {"recording": ids["recordings"], "column": "year", "value": "2010"}
    term = {"archive": ids["archives"], "table": "access", "text": "O", "meaning": "open"}
    return {
        **_plain(f"questions disagreements {' '.join(QUEUES)}", SIGNED_IN),
        "undo": Visit(post=SIGNED_IN),
        "next": Visit(["segments"], SIGNED_IN),
        "item": Visit(places.items["segments"].split("/"), VIEWER, REVIEWER, answer),
        "collection": Visit([ids["collections"]], VIEWER, STEWARD, {"do": "invite", "role": 1}),
        "metadata": Visit([], STEWARD, STEWARD, correction, is_on_their_own=True),
        "correct": Visit([ids["recordings"]], STEWARD, STEWARD, {"year": "2010"}),
        "terms": Visit([], OWNER, OWNER, term),
    }


def _running(ids):
    return {
        **_plain("files jobs", OWNER),
        **{name: Visit([ids["builds"]], post=OWNER) for name in ("stop", "pause")},
        **{name: Visit([ids["builds"]], post=OWNER, form={}) for name in ("resume", "retry")},
        "build": Visit([ids["builds"]], OWNER),
        "rebuild": Visit([ids["archives"]], post=OWNER, form={}),
        "health": Visit(get=ANYONE, status=503),
    }


def _releasing(ids, owner):
    release, collection = Release.objects.get(), ids["collections"]
    link = downloads.make_link(release, "A researcher", owner)
    ticket = downloads.ticket_for(downloads.accept_terms(release, owner, "", ""))
    accepted = {"accept": "on", "name": "A researcher", "email": "a@example.org"}
    recipe = {"archive": ids["archives"], "private": "on", "collections": "hidden"}
    return {
        "rights": Visit([collection], VIEWER, STEWARD, {"access": "closed"}),
        "normalising": Visit([collection], VIEWER, STEWARD, {}),
        "releases": Visit(get=STEWARD, is_on_their_own=True),
        "recipe": Visit([], STEWARD, STEWARD, recipe, recipe, is_on_their_own=True),
        "stop-recipe": Visit([ids["builds"]], post=NOBODY_ELSE),
        "release": Visit([release.pk], OWNER),
        "release-links": Visit([release.pk], post=OWNER, form={"label": "Someone"}),
        "release-terms": Visit([release.pk], OWNER, OWNER, accepted),
        "downloads": Visit(get=SIGNED_IN),
        "download-link": Visit([link], ANYONE, ANYONE, accepted, has_token=True),
        "download": Visit([ticket], ANYONE, has_token=True),
        **_plain("download-whole download-list", ANYONE, ticket, "parquet", has_token=True),
        "download-file": Visit([ticket, "parquet", "README.md"], ANYONE, has_token=True),
    }


def _removing(places, owner):
    ids, scope = places.ids, {"scope": places.scope.signed()}
    request, text = ids["requests"], {"do": "reply", "text": "Which song?"}
    followed = handling.replace_link(RemovalRequest.objects.get())
    heard = listening.token_of(ListeningLink.objects.get())
    previewed = {"previewed": scope_digest(Hold.objects.filter(removal=None))}
    own = {"is_on_their_own": True}
    return {
        "ask": Visit([], ANYONE, ANYONE, status=400),
        "follow": Visit([followed], ANYONE, ANYONE, text, has_token=True),
        "removal-list": Visit(get=ANYONE),
        "public-catalogue": Visit(get=ANYONE, status=404),
        "listen": Visit([heard], ANYONE, has_token=True),
        "listen-part": Visit([heard, 0], ANYONE, has_token=True),
        "requests": Visit([], STEWARD, STEWARD, {"email": "ana@example.org"}, **own),
        "request-aloud": Visit([], STEWARD, STEWARD, {"description": "A song"}, **own),
        "request": Visit([request], STEWARD, STEWARD, text),
        "request-scope": Visit([request], STEWARD, STEWARD, scope),
        "request-uphold": Visit([request], STEWARD, STEWARD, previewed),
        **_plain("removals catalogues", STEWARD, **own),
        "removal": Visit([ids["removals"]], STEWARD),
        "listening-links": Visit([], STEWARD, STEWARD, scope | {"days": 1}, **own),
        "catalogue": Visit([ids["collections"]], STEWARD, STEWARD, {"extent": "all"}),
    }


def _adding(ids, owner):
    collection = Collection.objects.get(pk=ids["collections"])
    for data in (b"1", b"2"):
        Sender(owner, collection).send("secret.eaf", data)
    [listed] = deposits.listing(collection.deposit)
    earlier = {"path": listed.path, "version": listed.versions[0]}
    upload = receiving.begin(collection, owner, "secret.wav", 10)

    new = TUS | {"Upload-Length": "4", "Upload-Metadata": "path YS53YXY="}
    offered = {"OPTIONS": SIGNED_IN}
    return {
        "add-files": Visit([], STEWARD, OWNER, {"name": "New"}, is_on_their_own=True),
        "folders": Visit([], OWNER, OWNER),
        "uploads": Visit([collection.pk], STEWARD, STEWARD, {"access": "open"}),
        "earlier-version": Visit([collection.pk], STEWARD, query=earlier),
        "new-upload": Visit([collection.pk], post=STEWARD, form={}, headers=new, others=offered),
        "upload": Visit(
            [upload.key],
            others=offered | dict.fromkeys(["HEAD", "PATCH", "DELETE"], OWNER),
            headers=TUS | {"Upload-Offset": "0"},
            changed_by=("PATCH", "DELETE"),
        ),
    }
