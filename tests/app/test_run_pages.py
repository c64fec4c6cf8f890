"""Who sees and steers runs, and what their pages show."""

import io
import re
import tarfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from corpus.gates import Role
from corpus.models import Release
from experiments import extra
from experiments.runs.models import Run
from experiments.runs.sources import Source
from tests.builders.api import Caller
from tests.builders.releasing import member
from tests.builders.runs import finished_run, record


@pytest.fixture
def release(archive, build):
    record(archive, 4)
    return build().release


def test_a_steward_steers_a_viewer_reads_and_a_folders_run_is_for_admins(release, out, client):
    run, foreign = finished_run(), finished_run(source=Source(folder=out))
    child = finished_run(parent=foreign)
    viewer = Caller.with_role("viewer", Role.VIEWER, "tales")
    steward = Caller.with_role("steward", Role.STEWARD, "tales")
    start = ("POST", f"/releases/{release.pk}/runs/")

    assert [one["id"] for one in viewer.rows("/runs/")] == [run.pk]
    assert steward.call("GET", f"/runs/{child.pk}/").status_code == 404
    assert viewer.call(*start, {"model": "example/tiny"}).status_code == 403
    assert viewer.call("DELETE", f"/runs/{run.pk}/").status_code == 403
    for model in (str(run.model_folder), f"run:{foreign.pk}", "../tiny"):
        assert steward.call(*start, {"model": model}).status_code == 409

    new = steward.send(*start, {"model": f"run:{run.pk}", "settings": {"steps": 7}})
    assert (new["parent_id"], new["settings"]["steps"]) == (run.pk, 7)
    states = [
        steward.send("POST", f"/runs/{new['id']}/{do}/")["state"]
        for do in ("pause", "stop", "resume")
    ]
    assert states == ["paused", "stopped", "running"]

    client.force_login(viewer.user)
    file = reverse("run-model-file", args=[run.pk])
    assert client.get(file).status_code == 302
    sent = client.post(reverse("run-model", args=[run.pk]), follow=True)
    with tarfile.open(fileobj=io.BytesIO(sent.getvalue())) as tar:
        assert tar.getnames() == [f"run-{run.pk}/README.md", f"run-{run.pk}/model.safetensors"]
    assert release.downloads.get().user == viewer.user


def test_a_worst_line_opens_in_the_workbench_with_its_differences(release, client):
    run = finished_run(hears=lambda text: text.replace("bakóló", "<b>akolo"))
    client.force_login(member("reviewer", tales=Role.REVIEWER))
    result = reverse("run-result", args=[run.pk, run.evaluations.get(is_before=False).pk])

    page = client.get(result).text
    assert "k<del>ó</del>l<del>ó</del>" in page.split("Open in the workbench")[0]
    address = re.search(r'href="([^"]+)">Open in the workbench', page)[1]
    assert "k<ins>o</ins>l<ins>o</ins>" in client.get(address).text
    assert "<ins>" not in client.get(address.partition("?")[0]).text


def test_another_system_is_scored_and_compared_without_the_extra(
    release, client, owner, monkeypatch
):
    run = finished_run(hears=str.upper)
    monkeypatch.setattr(extra, "is_installed", lambda: False)
    client.force_login(owner)
    assert "uv sync --extra ml" in client.get(reverse("runs")).text

    form = {"release": Release.objects.get().pk}
    listed = client.post(reverse("score-system"), form | {"clips": ""}).text.splitlines()[1:]
    right = dict(run.evaluations.get(is_before=False).lines.values_list("clip_id", "reference"))
    ids = [row.partition(",")[0] for row in listed]
    assert sorted(ids) == sorted(right)

    lines = "".join(f"{one} {right[one]}\n" for one in ids[:2]) + "stranger wa\n"
    upload = SimpleUploadedFile("theirs.txt", lines.encode())
    page = client.post(reverse("score-system"), form | {"hypotheses": upload}, follow=True).text
    assert "nothing for 1 of 3 test clips" in page and "no test clip: 1 line" in page

    theirs = Run.objects.get(name="theirs")
    [table] = Caller(owner).get(f"/runs/{run.pk}/comparison/", others=theirs.pk)["test_sets"]
    missed = len(right[ids[2]]) / sum(map(len, right.values()))
    standings = [(one["macro"]["value"], one["win_rate"]) for one in table["shared"]["standings"]]
    assert standings == [(0, 1), (pytest.approx(missed), 0)]
    assert f"{missed:.1%}" in client.get(reverse("compare-runs"), {"run": [run.pk, theirs.pk]}).text
