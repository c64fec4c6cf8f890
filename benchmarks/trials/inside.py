"""What a trial does inside a site's own database. Arguments and results travel as JSON."""

import json
import sys
from pathlib import Path

from tiercel.startup import open_home

_DEFAULTS = {"access": "open", "licence": "CC0"}


def start_build(archive: str, out: str, only: str) -> None:
    from corpus import builds

    builds.start_build(builds.add_archive(Path(archive), Path(out), _DEFAULTS, only))


def start_idle_jobs(count: int) -> None:
    """Each is to read no files."""
    from django.db import transaction

    from corpus.jobs import queue
    from corpus.models import Archive, Build

    with transaction.atomic():
        archive = Archive.objects.create(path="nowhere")
        build = Build.objects.create(archive=archive, method={}, stages=["read", "finish-errand"])
        queue.enqueue(build, "read", ([] for _ in range(count)))


def add_reviewers(count: int) -> list[dict[str, str]]:
    """Each one's cookies."""
    from django.conf import settings
    from django.test import Client

    from corpus.models import Collection, Grant, User

    jars = []
    for number in range(count):
        user, client = User.objects.create(username=f"reviewer{number}"), Client()
        for collection in Collection.objects.all():
            Grant.objects.create(user=user, collection=collection, role=Grant.Role.REVIEWER)
        client.force_login(user)
        jars.append({settings.SESSION_COOKIE_NAME: client.session.session_key or ""})
    return jars


if __name__ == "__main__":
    open_home()
    json.dump(globals()[sys.argv[1]](*json.load(sys.stdin)), sys.stdout)
