"""A page and its endpoint show the same."""

import csv
import io

import pytest

from corpus.models import Recording
from tests.builders.api import Caller, Places, fill
from tests.builders.archive import released


@pytest.fixture
def caller(archive, build, client, owner):
    fill(archive)
    build()
    client.force_login(owner)
    return Caller(owner)


def downloaded(client, address, **query):
    text = client.get(address, {"format": "csv", **query}).content.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def test_every_table_has_its_pages_figures_and_leads_to_the_rows_behind_them(caller, client):
    statistics, cells = caller.get("/statistics/"), 0
    assert statistics["totals"] == client.get("/statistics/").context["totals"]

    for name in statistics["tables"]:
        table, shown = caller.get(f"/statistics/{name}/"), client.get(f"/statistics/{name}/")
        on_the_page = list(shown.context["table"].cells())[1:]
        assert [list(row["values"].values()) for row in table["rows"]] == on_the_page

        for column in (one for one in table["columns"] if one["kind"] == "count"):
            for row in (one for one in table["rows"] if one["values"][column["name"]]):
                filters = table["filters"] | row["filters"] | column["filters"]
                behind = caller.rows(f"/{column['opens']}/", **filters)
                assert len(behind) == row["values"][column["name"]], (name, filters)
                cells += 1
    assert cells > 10


def test_lists_and_searches_have_their_pages_rows(caller, client):
    for query in ({}, {"q": "NGA"}, {"q": "ts[aú]", "mode": "regex", "sort": "-duration"}):
        columns = ("recording", "speaker", "state", "text")
        listed = [[row[name] for name in columns] for row in caller.rows("/segments/", **query)]
        on_the_page = downloaded(client, "/search/", **query)
        assert listed == [[row[name] for name in columns] for row in on_the_page] != []

    for query in ({}, {"language": "eus"}, {"q": "twice"}, {"outcome": "no_speech"}):
        paths = [row["recording"] for row in downloaded(client, "/recordings/", **query)]
        assert [row["path"] for row in caller.rows("/recordings/", **query)] == paths != []

    on_the_pages = {
        "speakers": client.get("/speakers/").context["speakers"],
        "collections": client.get("/collections/").context["page"].rows,
    }
    for name, rows in on_the_pages.items():
        assert [row["id"] for row in caller.rows(f"/{name}/")] == [one.pk for one in rows] != []

    words = [(row["word"], row["count"]) for row in caller.rows("/languages/mdw/words/")]
    assert words == client.get("/languages/mdw/words/").context["words"] != []
    assert caller.rows("/segments/", q="NGA")[0]["match"]["text"] == "ngá"


def test_an_item_has_its_pages_evidence(caller, client, owner):
    places, waiting = Places(owner), caller.get("/queues/")["waiting"]

    def both(queue):
        address = f"/review/{places.items[queue]}/"
        return caller.get(address), client.get(address).context

    for queue in places.items:
        item, page = both(queue)
        assert (item["seen"], len(item["history"])) == (page["seen"], len(page["history"]))
        on_the_page = client.get(f"/review/{queue}/").context["rows"]
        assert len(caller.rows(f"/queues/{queue}/")) == waiting[queue] == len(on_the_page)

    item, page = both("tiers")
    heard = [(one["start_ms"], one["end_ms"], one["text"]) for one in item["evidence"]["samples"]]
    assert heard == [(*span, one.text) for one, span in page["samples"]] != []

    item, page = both("segments")
    checks = [one["label"] for one in item["evidence"]["machine"]["checks"]]
    assert checks == [one.label for one in page["checks"]] != []


def test_audio_is_the_pages_and_the_releases(caller, client, out):
    pk = Recording.objects.get(file__path="shown/frog.wav").pk

    heard = caller.call("GET", f"/recordings/{pk}/audio/", start=500, end=2000).content

    assert heard == client.get(f"/recordings/{pk}/audio?start=500&end=2000").content
    assert heard == released(out)[-1]["audio"]["bytes"]
    assert caller.get(f"/recordings/{pk}/peaks/") == client.get(f"/recordings/{pk}/peaks").json()

    recording = caller.get(f"/recordings/{pk}/")
    assert sum(one["ms"] for one in recording["time"]) == recording["duration_ms"] == 8000
