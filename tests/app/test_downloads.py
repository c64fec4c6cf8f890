import io
import shutil
import tarfile
from datetime import date

import pytest
from django.urls import reverse
from django.utils import timezone

from corpus.gates import Role
from corpus.models import Collection, Download, Grant, Hold, Recording, Removal
from corpus.pipeline.errors import Refusal
from corpus.pipeline.release import parcels
from corpus.releasing import downloads
from corpus.removal import holds
from review import decisions
from tests.builders.archive import snapshot
from tests.builders.releasing import cook, give, member


@pytest.fixture
def release(archive, build):
    archive.session("river/frog")
    archive.session("hills/dog")
    return build().release


def accept(client, release):
    return client.post(reverse("release-terms", args=[release.pk]), {"accept": "on"})


@pytest.fixture
def address(release, client):
    client.force_login(member("reader", river=Role.VIEWER, hills=Role.VIEWER))
    return accept(client, release).url


def hold(name):
    return holds.place(Hold(collection=Collection.objects.get(name=name)), is_confirmed=True)


def test_a_download_is_the_release_whole_or_file_by_file(address, client, out, home):
    client.logout()  # the address alone will do, as for curl
    content = client.get(f"{address}parquet.tar").getvalue()
    with tarfile.open(fileobj=io.BytesIO(content)) as tar:
        files = {one.name.partition("/")[2]: tar.extractfile(one).read() for one in tar}
    assert files == snapshot(out)

    listed = client.get(f"{address}nemo.txt").getvalue().decode().split()
    fetched = {one.partition("/nemo/")[2]: client.get(one).getvalue() for one in listed}
    assert fetched == snapshot(next(home.glob("exports/*/nemo")))

    shutil.rmtree(home / "exports")
    assert client.get(f"{address}parquet.tar").getvalue() == content
    for path in ("parquet/../parquet.ready", "parquet/data", "parquet/none.txt", "zip.tar"):
        assert client.get(address + path).status_code == 404


def test_a_download_resumes_unless_it_has_changed(address, client):
    whole = client.get(f"{address}flac.tar")
    content, tag = whole.getvalue(), whole["ETag"]

    def get(span, tag=tag):
        response = client.get(f"{address}flac.tar", headers={"Range": span, "If-Range": tag})
        return response.status_code, response.get("Content-Range"), response.getvalue()

    size = len(content)
    assert get("bytes=700-") == (206, f"bytes 700-{size - 1}/{size}", content[700:])
    assert get("bytes=5-9") == (206, f"bytes 5-9/{size}", content[5:10])
    assert get("bytes=-3") == (206, f"bytes {size - 3}-{size - 1}/{size}", content[-3:])
    assert get(f"bytes={size}-") == (416, f"bytes */{size}", b"")
    assert get("bytes=700-", tag='"older"') == get("bytes=0-1,5-9") == (200, None, content)


def test_it_needs_a_role_on_every_collection_and_the_terms_accepted(release, address, client):
    assert client.post(reverse("release-terms", args=[release.pk])).status_code == 400
    assert list(Download.objects.values_list("release", "name")) == [(release.pk, "reader")]
    assert "Release 1" in client.get(reverse("downloads")).text

    Grant.objects.filter(collection__name="hills").delete()

    assert accept(client, release).status_code == 404
    assert client.get(f"{address}parquet.tar").status_code == 404
    assert "Release 1" not in client.get(reverse("downloads")).text


def test_a_researcher_with_a_link_says_who_they_are(release, owner, client):
    link = reverse("download-link", args=[downloads.make_link(release, "A lab", owner)])
    form = {"accept": "on", "name": "Researcher One", "email": "one@example.org"}

    assert "e-mail address, so that" in client.post(link, form | {"email": "one"}).text
    address = client.post(link, form).url
    assert client.get(f"{address}parquet/README.md").status_code == 200
    assert Download.objects.values_list("user", "email").get() == (None, "one@example.org")

    release.links.all().delete()
    assert (client.get(link).status_code, client.get(address).status_code) == (404, 404)


def test_it_is_refused_while_it_holds_what_is_withheld(address, client, action, archive, build):
    def status():
        return client.get(f"{address}parquet/manifest.json").status_code

    for name, closed, opened in [("access", "closed", ""), ("embargo_until", date.max, None)]:
        give("river", **{name: closed})
        assert status() == 403
        give("river", **{name: opened})
        assert status() == 200

    (archive / "hills/dog.wav").unlink()
    build()
    assert status() == 200
    held = hold("hills")
    assert status() == 403
    holds.lift(held)
    assert status() == 200

    decisions.correct(action, Recording.objects.filter(exclusion=""), [("access", "Closed")])
    assert status() == 403


def remove(name):
    Removal.objects.create(key=name, made_at=timezone.now(), finished_at=timezone.now(), receipt={})


@pytest.mark.parametrize("change", [hold, remove])
def test_a_download_in_progress_is_broken_off(address, client, monkeypatch, change):
    monkeypatch.setattr(parcels, "_CHUNK_BYTES", 4096)
    chunks = iter(client.get(f"{address}parquet.tar").streaming_content)
    assert next(chunks)

    change("river")

    assert list(chunks) == []


def test_a_private_release_is_for_its_stewards_alone(release, work, client, owner):
    give("river", access="closed")
    private = cook(work, private=True, collections=("river",)).release

    client.force_login(member("keeper", river=Role.STEWARD))
    address = f"{accept(client, private).url}parquet.tar"
    assert "not-for-distribution" in client.get(address)["Content-Disposition"]

    client.force_login(member("reviewer", river=Role.REVIEWER))
    assert (accept(client, private).status_code, client.get(address).status_code) == (404, 404)
    with pytest.raises(Refusal, match="not for distribution"):
        downloads.make_link(private, "A lab", owner)
