import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from corpus.models import (
    AnnotationFile,
    Build,
    Collection,
    Decision,
    Recording,
    Release,
    Segment,
    Tier,
    User,
)
from review.queues import QUEUES
from tests.builders.archive import EVEN_LINES, LINES, released

MARKUP = "<img src=x onerror=alert(1)> ngá"


@pytest.fixture
def addresses(archive, build):
    """An address for every route, each about the collection `hidden`."""
    archive.session("hidden/secret", {"tx@S1": [*LINES, (7000, 7900, MARKUP)]}, silent=(6900, 8000))
    archive.session("hidden/secret-doubt", {"tx": EVEN_LINES})
    archive.session("shown/frog", {"tx": [(500, 2000, "okoo wé tsá ya")]})
    built = build()

    recording = Recording.objects.get(file__path="hidden/secret.wav")
    annotated = AnnotationFile.objects.get(recording=recording)
    ids = dict.fromkeys(["recording", "audio", "peaks", "correct", "turns"], recording.pk)
    ids |= dict.fromkeys(["build", "stop"], built.pk)
    ids |= {"corrected": annotated.pk, "collection": annotated.collection_id}
    ids |= {"rebuild": built.archive_id, "release": built.release_id}
    found = {name: reverse(name, args=[pk]) for name, pk in ids.items()}
    lists = ["overview", "files", "recordings", "undo", "questions", "disagreements", "collections"]
    lists += ["metadata", "terms", "jobs", "releases", *QUEUES]
    found |= {name: reverse(name) for name in lists}

    rows = dict.fromkeys(["versions", "quality", "languages"], recording)
    rows |= {"tiers": Tier.objects.get(outcome="review"), "pairings": annotated}
    rows |= {"segments": Segment.objects.get(reason="no_speech")}
    for name, queue in QUEUES.items():
        if name != "timings":  # which needs an aligner, and has tests of its own
            found[f"one of {name}"] = f"/review/{queue.item(rows[name])}/"
        found[f"next of {name}"] = f"/review/{name}/next/"
    return found | {"audio": found["audio"] + "?start=500&end=2100"}


def test_every_page_opens_for_an_admin_and_keeps_markup_as_text(client, owner, addresses):
    client.force_login(owner)

    for name, address in addresses.items():
        if name not in ("rebuild", "stop", "undo"):
            response = client.get(address, follow=True)
            assert response.status_code == 200, address
            assert response.streaming or b"<img src=x" not in response.content
    assert b"&lt;img src=x" in client.get(addresses["recording"]).content


def test_a_reviewer_hears_the_bytes_that_are_released(client, owner, addresses, out):
    client.force_login(owner)

    assert client.get(addresses["audio"]).content == released(out)[0]["audio"]["bytes"]


@pytest.mark.parametrize("query", ["", "start=5&end=5", "start=-1&end=9", "start=0&end=1e9"])
def test_a_senseless_stretch_of_audio_is_refused(client, owner, addresses, query):
    client.force_login(owner)

    assert client.get(f"{addresses['audio'].partition('?')[0]}?{query}").status_code == 400


def test_a_missing_file_is_explained(client, owner, addresses, archive):
    client.force_login(owner)
    (archive / "hidden/secret.wav").unlink()
    (archive / "hidden/secret-doubt.eaf").unlink()

    assert b"drive connected" in client.get(addresses["audio"]).content
    assert b"cannot be read" in client.get(addresses["one of tiers"]).content


def test_only_the_printed_token_signs_anyone_in(client, settings):
    assert client.get("/sign-in/?token=").status_code == 200

    settings.SIGN_IN_TOKEN = "printed"
    assert client.get("/sign-in/?token=guessed").status_code == 200
    assert not User.objects.exists()

    assert client.get("/sign-in/?token=printed", follow=True).request["PATH_INFO"] == "/"
    assert not User.objects.get().has_usable_password()


def test_another_host_name_is_refused(client, owner):
    client.force_login(owner)

    assert client.get("/", headers={"host": "rebound.example"}).status_code == 400


def test_a_bulk_correction_reaches_just_the_filtered_recordings(client, owner, addresses):
    client.force_login(owner)
    collection = Collection.objects.get(name="hidden")

    form = {"column": "steward", "value": "The council", "scope": "all"}
    page = client.post(f"/metadata/?collection={collection.pk}", form, follow=True)
    refused = client.post("/metadata/", form | {"column": "access"}, follow=True)

    keys = Recording.objects.filter(session__collection=collection).values_list("key", flat=True)
    assert set(Decision.objects.values_list("subject", flat=True)) == set(keys)
    assert b"Corrected 2 recordings" in page.content
    assert b"Access is Open, User or Closed" in refused.content


def test_each_line_of_the_account_leads_to_its_recordings(client, owner, addresses):
    client.force_login(owner)

    def listed(reason):
        page = client.get(f"/recordings/?outcome={reason}")
        return [recording.file.path for recording, _ in page.context["rows"]]

    assert listed("tier_doubtful") == ["hidden/secret-doubt.wav"]
    assert listed("no_speech") == ["hidden/secret.wav"]
    assert listed("ready") == ["hidden/secret.wav", "shown/frog.wav"]
    assert listed("closed") == []


def test_rebuilding_twice_starts_one_build(client, owner, addresses, work):
    client.force_login(owner)

    first, second = (client.post(addresses["rebuild"]).url for _ in range(2))
    work()

    assert first == second
    assert (Build.objects.count(), Release.objects.count()) == (2, 1)


def test_no_page_makes_more_queries_for_more_rows(client, owner, addresses, archive, build):
    client.force_login(owner)
    lists = ["overview", "recordings", "metadata", "tiers", "segments", "pairings", "files"]

    def queries():
        with CaptureQueriesContext(connection) as captured:
            for name in lists:
                client.get(addresses[name])
        return len(captured)

    before = queries()
    for number in range(3):
        archive.session(f"more/doubt{number}", {"tx": EVEN_LINES})
        archive.session(f"more/silent{number}", silent=(0, 2300))
        archive.session(f"more/short{number}", seconds=3)
    build()

    assert queries() == before
