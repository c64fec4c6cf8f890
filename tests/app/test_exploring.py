import csv
import io
import re
from html import unescape

import pytest
from django.db import connection
from django.http import QueryDict
from django.test.utils import CaptureQueriesContext

from corpus.gates import Role
from corpus.models import Collection, Grant, Passage, Recording, Segment, Speaker, Tally, User
from corpus.pipeline.spans import Span
from corpus.search import finding, live
from corpus.search.query import SORTS, Query
from corpus.statistics.census import Census
from corpus.statistics.scope import Scope
from corpus.statistics.tables import TABLES
from corpus.tallies.recount import miscounts
from review import desk, editing
from tests.builders.archive import LINES

ABUI = [(500, 2300, "Na sieng nee he-l"), (3000, 7200, "=SUM(1) moku loku ba fala mia")]
TRANSLATED = [
    (start, end, text)
    for (start, end, _), text in zip(
        LINES,
        ["I have the big children", "he came to the other village", "we are in the forest"],
        strict=True,
    )
]


@pytest.fixture
def corpus(archive, build):
    archive.session("congo/frog", {"tx@Ana": LINES, "ft@Ana": TRANSLATED})
    archive.session("congo/dog", {"tx": [(500, 2000, "Ngà okoo wé tsá ya")]})
    archive.session("congo/shut", {"tx": [(500, 2000, "ngá esímbá ibínda")]})
    archive.session("alor/secret", {"tx@Wanda": ABUI})
    archive.session("alor/own", {"tx": [(500, 2000, "tafui <b>marang</b> ya")]})
    archive.sheet(
        {"file": "congo/frog.wav", "language": "mdw", "genre": "narrative"},
        {"file": "congo/shut.wav", "language": "mdw", "access": "subscriber"},
        {"file": "alor/secret.wav", "language": "abz", "genre": "conversation"},
        {"file": "alor/own.wav", "language": "Quillish <i>"},
    )
    return build()


@pytest.fixture
def member(corpus):
    user = User.objects.create(username="member")
    Grant.objects.create(
        user=user, collection=Collection.objects.get(name="congo"), role=Role.REVIEWER
    )
    return user


def texts(user, query, limit=50):
    """Page by page, to the end."""
    asked, found = Query.parse(QueryDict(query)), []
    page = finding.find(user, asked, "", limit)
    while page.cursor:
        found += page.lines
        page = finding.find(user, asked, page.cursor, limit)
    return [line.text for line in found + page.lines]


def rows(response):
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def test_statistics_count_what_may_be_released(client, owner, corpus):
    client.force_login(owner)

    languages = rows(client.get("/languages/?format=csv"))
    funnel = {
        row["step"]: float(row["hours"]) * 3600
        for row in rows(client.get("/statistics/funnel/?format=csv"))
    }

    assert [(row["name"], row["iso639_3"], row["segments"]) for row in languages] == [
        ("Mbosi", "mdw", "4"),
        ("Abui", "abz", "2"),
        ("Quillish <i>", "", "1"),
    ]
    assert funnel == pytest.approx(
        {
            "Ingested": 40,
            "Between annotations": -17.9,
            "Subscriber or closed access": -8,
            "Ready for release": 14.1,
        },
        abs=0.001,
    )
    assert [
        row["name"] for row in rows(client.get("/languages/?format=csv&lacks=coordinates"))
    ] == ["Quillish <i>"]


@pytest.mark.parametrize(
    "query", ["", "release={}", "outcome=any", "family=none", "domain=Narrative"]
)
def test_every_count_of_utterances_opens_just_that_many_lines(client, owner, corpus, query):
    client.force_login(owner)
    page = client.get(f"/statistics/?{query.format(corpus.release_id)}").content.decode()

    counts = re.findall(r'<a href="/search/\?([^"]+)">(\d+)</a>', page)

    assert len(counts) >= 5
    assert [len(texts(owner, unescape(link))) for link, _ in counts] == [
        int(count) for _, count in counts
    ]


def test_every_link_on_every_page_opens_and_text_stays_text(client, owner, corpus):
    client.force_login(owner)
    starts = [
        "/statistics/",
        "/languages/mdw/",
        "/languages/x-quillish-i/",
        "/search/?q=ya",
        "/speakers/",
    ]

    links = {
        link
        for start in starts
        for link in re.findall(r'href="(/[^"#]*)', client.get(start).content.decode())
    }
    kinds = {
        re.sub(r"=[^&]*|\d+", "", link): link
        for link in sorted(links)
        if not link.startswith("/static/")
    }

    assert len(kinds) > 40
    for link in kinds.values():
        response = client.get(unescape(link), follow=True)
        assert response.status_code == 200, link
        assert "csv" in link or not re.search(rb"<b>marang|Quillish <i>", response.content), link


def test_a_decision_shows_at_once_and_leaves_a_release_as_it_was(owner, corpus, action):
    editing.decide_segment(action, Segment.objects.get(words__text=LINES[0][2]), accept=False)

    assert Census(owner, Scope()).totals["segments"] == 6
    assert Census(owner, Scope(release=corpus.release_id)).totals["segments"] == 7
    assert texts(owner, "checked=yes") == [LINES[0][2]]
    assert texts(owner, f"q=ledi&release={corpus.release_id}&outcome=ready") == [LINES[0][2]]


def test_a_recount_finds_a_wrong_tally(corpus):
    tally = Tally.objects.filter(release=None, language="abz", outcome="ready")
    tally.update(segments=3)

    assert len(miscounts(Collection.objects.get(name="alor"))) == 1
    tally.update(segments=2)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("q=nga", ["Ngà okoo wé tsá ya", LINES[0][2], "ngá esímbá ibínda"]),
        ("q=ngá&diacritics=yes&outcome=ready", [LINES[0][2]]),
        ("q=Nga&case=yes", ["Ngà okoo wé tsá ya"]),
        ("q=ku&mode=substring", [ABUI[1][2]]),
        ("q=forest", [LINES[2][2]]),
        ("q=forest&field=text", []),
        ("q=%3D&mode=substring", [ABUI[1][2]]),
        ("q=^b.*si$&mode=regex", [LINES[2][2]]),
        ("q=ya&language=mdw&duration_from=1.6", [LINES[1][2]]),
        ("language=abz&start_from=1", [ABUI[1][2]]),
    ],
)
def test_a_search_finds_its_lines_in_corpus_order(owner, corpus, monkeypatch, query, expected):
    assert texts(owner, query, limit=1) == expected

    for most_ids in (1, 900):  # as it walks a large corpus
        monkeypatch.setattr(live, "_FIRST_RECORDINGS", 1)
        monkeypatch.setattr(live, "_MOST_RECORDINGS", 3)
        monkeypatch.setattr(live, "MOST_IDS", most_ids)
        assert texts(owner, query) == expected


def test_every_sort_pages_through_every_line_once(owner, corpus):
    for sort in SORTS:
        for sign in ("", "-"):
            query = f"q=a&mode=substring&sort={sign}{sort}"
            assert texts(owner, query, limit=3) == texts(owner, query), query

    assert texts(owner, "sort=-duration", limit=1)[0] == ABUI[1][2]
    assert texts(owner, "q=nga&sort=after") == [
        "ngá esímbá ibínda",
        LINES[0][2],
        "Ngà okoo wé tsá ya",
    ]


def test_a_correction_is_found_at_once_and_its_undoing_too(owner, corpus, action):
    segment = Segment.objects.get(words__text=LINES[0][2])
    action.item, action.collection = "segments/1", segment.recording.session.collection
    action.save()

    editing.edit_segment(
        action, [segment], [editing.Typed(Span(500, 2100), "ngá zúzú", segment.speaker.key)]
    )
    assert (texts(owner, "q=zuzu"), texts(owner, "q=ledi")) == (["ngá zúzú"], [])

    desk.undo(owner)
    assert (texts(owner, "q=zuzu"), texts(owner, "q=ledi")) == ([], [LINES[0][2]])
    assert not Passage.objects.filter(skeleton__contains="zuzu").exists()


@pytest.mark.parametrize(
    "query", [r"q=(.|..|...)%2B(.|..)%2B\d{3}&mode=regex&language=abz", "sort=text"]
)
def test_a_slow_search_is_stopped_with_a_message(client, owner, corpus, monkeypatch, query):
    monkeypatch.setattr(finding, "SECONDS", 0.05 if "regex" in query else 1e-9)
    client.force_login(owner)

    assert b"was stopped after" in client.get(f"/search/?{query}").content
    assert "csv" not in client.get(f"/search/?{query}&format=csv").headers["Content-Type"]


@pytest.mark.parametrize(
    "query",
    ["cursor=x", "cursor=WzFlOTksMCwwXQ", "snr_from=nan", "split=all", "q=%00", "q=(&mode=regex"],
)
def test_a_senseless_filter_is_named(client, owner, query):
    client.force_login(owner)

    response = client.get(f"/search/?{query}")

    assert response.status_code == 400
    assert b"notice error" in response.content


def test_results_download_with_formulas_as_text(client, owner, corpus):
    client.force_login(owner)

    [row] = rows(client.get("/search/?q=moku&format=csv"))

    assert (row["text"], row["recording"], row["start"]) == (
        f"'{ABUI[1][2]}",
        "alor/secret.wav",
        "3.0",
    )


def test_results_sent_to_review_stay_out_until_someone_decides(client, member, build, out):
    client.force_login(member)
    elsewhere = Segment.objects.get(words__text=ABUI[0][2])

    client.post("/search/?q=ya", {"all": ""})
    client.post("/search/", {"segment": elsewhere.pk})
    build()

    assert sorted(texts(member, "outcome=sent")) == ["Ngà okoo wé tsá ya", LINES[1][2]]
    assert client.get("/waiting.json").json()["segments"] == 2
    assert Census(member, Scope(release=build().release_id)).totals["segments"] == 2
    assert Segment.objects.get(pk=elsewhere.pk).reason == "ready"

    desk.undo(member)
    assert texts(member, "outcome=sent") == []


def test_a_languages_page_has_its_characters_and_words(client, owner, corpus):
    client.force_login(owner)

    words = rows(client.get("/languages/mdw/words/?format=csv"))
    characters = {
        row["grapheme"]: row["count"] for row in rows(client.get("/languages/mdw/characters.csv"))
    }

    assert [(row["word"], row["count"]) for row in words[:2]] == [("ngá", "2"), ("ya", "2")]
    assert (characters["ω"], characters["à"]) == ("2", "1")
    assert b"Atlantic-Congo" in client.get("/languages/mdw/").content


def test_someone_without_a_role_learns_nothing_of_a_collection(client, member, corpus):
    client.force_login(member)
    hidden = Recording.objects.get(file__path="alor/secret.wav")
    wanda = Speaker.objects.get(name="Wanda")
    filters = [
        "",
        "outcome=any",
        f"release={corpus.release_id}",
        "q=a&mode=substring",
        f"speaker={wanda.pk}",
    ]
    filters += [
        f"collection={hidden.session.collection_id}",
        f"recording={hidden.pk}",
        "language=abz",
    ]
    pages = ["/", "/search/", "/recordings/", "/speakers/", "/statistics/", "/languages/"]

    for address in (f"{page}?{query}" for page in pages for query in filters):
        assert not re.search(
            rb"Abui|alor|secret|Wanda|sieng|Quillish", client.get(address).content
        ), address
    for name in TABLES:
        assert not any(
            row.values.get("segments")
            for row in TABLES[name](Census(member, Scope(language="abz"))).rows
        )
    for page in (
        "languages/abz",
        "languages/abz/words",
        f"sessions/{hidden.session_id}",
        f"speakers/{wanda.pk}",
        "families/Timor-Alor-Pantar",
    ):
        assert client.get(f"/{page}/").status_code == 404


def test_statistics_are_public_only_where_an_admin_chose(client, owner, member, corpus):
    congo = Collection.objects.get(name="congo")
    assert client.get("/statistics/").url.startswith("/sign-in/")

    for user, is_public in ((member, False), (owner, True)):
        client.force_login(user)
        client.post(f"/collections/{congo.pk}/", {"do": "public"})
        client.logout()
        assert (client.get("/statistics/").status_code == 200) == is_public

    page = client.get("/statistics/?outcome=any")
    assert page.context["totals"]["segments"] == 4  # without the closed recording
    assert not re.search(rb"Abui|alor|frog|Ana\b|/search/|Subscriber", page.content)
    assert (
        client.get(f"/statistics/?release={corpus.release_id}").context["totals"]["segments"] == 0
    )
    assert client.get("/search/?q=nga").status_code == 302


def test_an_admin_adds_a_models_languages(client, owner, corpus):
    client.force_login(owner)

    client.post("/statistics/models/", {"name": "Other", "codes": "abz_Latn, fr"})

    lacking = {
        row["model"]: row["languages"]
        for row in rows(client.get("/statistics/coverage/?format=csv"))
    }
    assert lacking == {"Whisper": "3", "Other": "2"}


def test_no_page_makes_more_queries_for_more_rows(client, owner, corpus, archive, build):
    client.force_login(owner)
    frog = Recording.objects.get(file__path="congo/frog.wav")
    pages = [
        "/statistics/",
        "/languages/",
        "/languages/mdw/",
        "/languages/mdw/words/",
        "/search/",
        "/search/?q=ya",
    ]
    pages += [
        "/speakers/",
        "/collections/",
        f"/collections/{frog.session.collection_id}/",
        "/families/Atlantic-Congo/",
    ]

    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert {client.get(page).status_code for page in pages} == {200}
        return len(captured)

    queries()
    before = queries()
    for number in range(3):
        archive.session(f"congo/more{number}", {f"tx@P{number}": [(500, 2000, "okoo wé tsá ya")]})
    build()
    queries()

    assert queries() == before


def test_a_release_is_listed_whole_after_its_recordings_move(owner, corpus, archive, build):
    (archive / "alor").rename(archive / "timor")
    build()

    assert len(texts(owner, f"release={corpus.release_id}")) == 7


def test_one_undo_takes_back_a_sending_from_several_collections(client, owner, corpus):
    client.force_login(owner)
    client.post("/search/?q=ya", {"all": ""})
    assert len(texts(owner, "outcome=sent")) == 3

    desk.undo(owner)

    assert texts(owner, "outcome=sent") == []


def test_asking_for_another_subset_counts_at_once(owner, corpus, start):
    start(only="unlabelled")

    assert Census(owner, Scope()).totals["segments"] == 0
