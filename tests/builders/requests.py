"""A small archive with private and public things in it, and the people who ask and answer."""

import html
import re
from functools import cache

from django.test import Client

from corpus.models import Collection, Grant, User
from review.requests.models import RemovalRequest
from tests.builders.archive import RATE
from tests.builders.sound import speech, write_sound

ROWS = [
    ("river/frog", "Open", "Ana Quieta", "", "São Gabriel, Amazonas", "7/6/2010"),
    (
        "river/quieta-song",
        "Open",
        "Ana Quieta",
        "",
        "Quieta's house, 12 Rua Nova, Içana",
        "1998-99",
    ),
    ("river/rite", "Closed", "Ben Oyo", "", "Sacred hill", "2010"),
    ("hill/hunt", "Open", "Cora Lind; Dan Moss", "Cora Lind", "Huya", "2015"),
]


def fill(archive):
    columns = ("file", "access", "speakers", "credited", "place", "date")
    for seed, (stem, *_) in enumerate(ROWS):
        write_sound(archive / f"{stem}.wav", _voice(seed), RATE)
        archive.transcript(f"{stem}.eaf")
    archive.sheet(
        *(
            dict(zip(columns, row, strict=True))
            | {"collection": row[0].split("/")[0], "session": row[0].split("/")[1]}
            | {"language": "K'iche'" if row[0].startswith("hill") else "Mboshi"}
            for row in ROWS
        )
    )


@cache
def _voice(seed):
    """Each its own, or a removal would rightly take them for copies."""
    return speech(8, seed, RATE)


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def member(collection, role=Grant.Role.STEWARD):
    """A client, for a user named after their collection and role."""
    name = f"{collection}-{role.label.lower()}"
    user = User.objects.create(username=name, email=f"{name}@example.org")
    Grant.objects.create(user=user, role=role, collection=Collection.objects.get(name=collection))
    return signed_in(user)


def stranger(address="192.0.2.1", **headers):
    return Client(enforce_csrf_checks=True, REMOTE_ADDR=address, headers=headers)


def ask(address="192.0.2.1", **fields):
    """The private page's path, and the stewards'."""
    sent = stranger(address).post("/removal/", fields)
    assert sent.status_code == 302
    return sent.url, f"/requests/{RemovalRequest.objects.latest('pk').pk}/"


def words(response):
    """What a reader sees."""
    body = re.sub(r"(?s)<head>.*</head>|<[^>]*>", " ", response.text)
    return " ".join(html.unescape(body).split())


def values(response, name):
    return re.findall(rf'name="{name}" value="([^"]*)"', response.text)


def add_scope(client, page, name, **times):
    """The first thing that the name finds."""
    scope = values(client.get(f"{page}scope/", {"q": name}), "scope")[0]
    return client.post(f"{page}scope/", {"scope": scope, **times}, follow=True)


def uphold(client, page):
    [previewed] = values(client.get(f"{page}uphold/"), "previewed")
    return client.post(f"{page}uphold/", {"previewed": previewed}, follow=True)
