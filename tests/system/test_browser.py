"""The demo, used in Chromium. Review is by keyboard alone."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.builders.archive import LINES, released
from tests.system.conftest import Command

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
LISTS = ["Recordings", "Collections", "Tiers", "Segments", "Pairings", "Versions", "Languages"]
LISTS += ["Quality", "Metadata", "Releases"]
OTHER_PAGES = ["Overview", "Questions", "Disagreements", "Terms", "Files", "Jobs"]
OTHER_PAGES += ["Statistics", "All languages", "Back to ELAN"]
RULES_OF_LOOKS = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]
AWKWARD = "<b>ngá̰̂</b> שלום ʔɨ˥˩"


@pytest.fixture(scope="module")
def built_demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    with Command(folder / "home", folder).serving("demo"):
        return folder / "home"


@pytest.fixture
def demo(tiercel, built_demo, home):
    shutil.copytree(built_demo, home)
    with tiercel.serving("demo") as link:
        yield link


@pytest.fixture
def silent(tiercel, archive, out):
    """Serves an archive whose three segments all wait for review."""
    archive.session("frog", silent=(0, 8000))
    tiercel.run(*tiercel.building(archive, out), "--only", "labelled")
    with tiercel.serving("serve") as link:
        yield link


@pytest.fixture
def opened(browser):
    errors = []

    def opened(link, **options):
        page = browser.new_page(**options)
        page.on("pageerror", lambda error: errors.append(error.message))
        page.on(
            "console", lambda line: "Content Security" in line.text and errors.append(line.text)
        )
        page.goto(link)
        return page

    yield opened
    assert errors == []


def go(page, name):
    menu = page.get_by_role("button", name="Menu")
    if menu.is_visible():  # on a phone
        menu.press("Enter")
    with page.expect_navigation():
        page.get_by_role("navigation").get_by_role("link", name=re.compile(rf"^\s*{name}")).press(
            "Enter"
        )


def begin(page, queue):
    go(page, queue)
    page.keyboard.press("b")
    expect(page.locator("[data-ready]")).to_have_count(1)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def decide(page, key):
    item = page.locator("[data-item]").get_attribute("data-item")
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.keyboard.press(key)
    expect(page.locator(f"[data-item='{item}']")).to_have_count(0)
    page.wait_for_load_state("networkidle")
    page.wait_for_timeout(250)  # a key that comes sooner is taken for a double tap


def rebuild(page):
    go(page, "Overview")
    page.get_by_role("button", name="Rebuild now").press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Release", timeout=90_000)


def test_a_person_hears_a_tier_decides_and_finds_it_in_the_next_release(opened, demo, home):
    out, page = home / "demo" / "release", opened(demo)
    before = {row["id"] for row in released(out)}

    begin(page, "Tiers")
    with page.expect_response(lambda response: "/audio?" in response.url) as heard:
        press(page, "j")
    expect(page.locator("[data-playing]")).to_have_count(1)
    expect(page.locator("[data-playing]")).to_have_count(0, timeout=20_000)
    sound = page.request.get(heard.value.url).body()
    text = page.locator("li:has([aria-current]) .speech").inner_text()

    press(page, "g")
    expect(page.locator("[data-spectrogram] canvas").last).to_be_visible()
    press(page, "o")
    decide(page, "a")
    expect(page.locator("header")).not_to_contain_text("basque")
    rebuild(page)

    expect(page.get_by_role("row").filter(has_text="accept")).to_have_count(2)
    added = {row["audio"]["bytes"]: row["text"] for row in released(out) if row["id"] not in before}
    assert added[sound] == text


def test_every_other_queue_can_be_settled(opened, demo, home):
    out, page = home / "demo" / "release", opened(demo)

    for queue, key in [("Segments", "a"), ("Versions", "1"), ("Pairings", "1"), ("Quality", "a")]:
        begin(page, queue)
        decide(page, key)

    begin(page, "Languages")
    press(page, "f", "q", "u", "z")
    decide(page, "Control+Enter")

    go(page, "Terms")
    page.get_by_label("means").first.select_option("user")
    page.get_by_role("button", name="Save").first.click()

    go(page, "Metadata")
    page.get_by_role("checkbox", name="uyghur/ug02.opus").check()
    page.locator("select[name=column]").select_option("licence")
    page.locator("input[name=value]").press_sequentially("a joint licence?")
    page.get_by_role("button", name="For those ticked").click()
    rebuild(page)

    rows = released(out)
    last = {row["source"]: row for row in rows}
    assert [row["source"] for row in rows if row["checked"]] == ["oromo/om01.mp3"]
    assert {"basque/day1/eu01.opus", "basque/eu04.opus"} <= last.keys()
    assert last["quechua/qu01.mp3"]["language"] == "quz"
    assert last["oromo/om02.opus"]["access"] == "user"
    assert last["uyghur/ug02.opus"]["licence"] == "a joint licence?"
    expect(page.get_by_role("link", name="Versions")).to_have_text("Versions")


def test_segments_are_corrected_split_merged_and_undone_by_key(opened, silent, out):
    page = opened(silent)
    begin(page, "Segments")

    decide(page, "r")
    with page.expect_navigation():
        press(page, "u")
    expect(page.locator("[data-ready] del")).to_have_text("Rejected")

    press(page, ",", ">", "e", "Control+a")
    page.keyboard.type("as rules ")  # each of these letters is a key too
    page.keyboard.insert_text(AWKWARD)
    press(page, "Home", *["ArrowRight"] * 8, "Escape", "x")
    decide(page, "a")

    press(page, "m")
    decide(page, "a")
    rebuild(page)

    rows = released(out)
    assert [row["text"] for row in rows] == ["as rules", AWKWARD, f"{LINES[1][2]} {LINES[2][2]}"]
    assert (rows[0]["start"], rows[1]["end"], rows[2]["start"], rows[2]["end"]) == (
        0.46,
        2.14,
        2.6,
        6.7,
    )
    assert rows[0]["end"] == rows[1]["start"]

    go(page, "Recordings")
    page.get_by_role("link", name="frog.wav").click()
    expect(page.locator(".speech").nth(1)).to_have_text(AWKWARD)


def test_keys_lead_from_an_empty_queue_to_work_and_from_a_line_to_its_editor(opened, silent):
    page = opened(silent)
    go(page, "Tiers")
    expect(page.locator("[data-elsewhere]")).to_be_visible()
    press(page, "n")
    expect(page).to_have_url(re.compile("/review/segments/$"))

    page.goto(page.url.replace("/review/segments/", "/search/"))
    press(page, "j", "j", "e")
    expect(page.get_by_label("Text", exact=True)).to_have_value(LINES[1][2])
    expect(page.locator("[data-ready]")).to_have_count(1)

    press(page, "r")
    expect(page).to_have_url(re.compile("/search/"))
    expect(page.locator("[data-toast]")).to_have_text("Rejected")


def test_a_boundary_can_be_dragged(opened, silent):
    page = opened(silent)
    begin(page, "Segments")
    handle = page.locator("[data-detail] [part*=region-handle-right]").bounding_box()

    page.mouse.move(handle["x"] + 2, handle["y"] + 20)
    page.mouse.down()
    page.mouse.move(handle["x"] + 30, handle["y"] + 20, steps=5)
    page.mouse.up()

    assert 2.2 < float(page.get_by_label("End, s").input_value()) < 2.6
    expect(page.get_by_label("Start, s")).to_have_value("0.500")


def test_keys_are_listed_and_never_fire_while_composing(opened, silent):
    page = opened(silent)
    begin(page, "Segments")
    item = page.locator("[data-item]").get_attribute("data-item")

    page.dispatch_event("body", "keydown", {"key": "r", "isComposing": True})
    press(page, "?", "r")

    expect(page.get_by_role("dialog")).to_contain_text("Split at the cursors")
    page.reload()
    expect(page.locator("[data-item]")).to_have_attribute("data-item", item)
    expect(page.get_by_role("heading", name="History")).to_have_count(0)


def test_a_dropped_connection_loses_no_typed_text(opened, silent, out):
    page = opened(silent)
    begin(page, "Segments")
    press(page, "e", "Control+a")
    page.keyboard.type("typed first")
    page.reload()
    expect(page.get_by_label("Text", exact=True)).to_have_value("typed first")
    page.wait_for_load_state("networkidle")

    page.context.set_offline(True)
    press(page, "a")
    expect(page.locator("[data-toast]")).to_contain_text("Not saved yet")
    page.context.set_offline(False)
    page.reload()
    expect(page.locator("[data-toast]")).to_contain_text("typed first")

    rebuild(page)
    assert [row["text"] for row in released(out)] == ["typed first"]


def test_a_stale_save_shows_both_versions(opened, silent):
    mine, theirs = opened(silent), opened(silent)
    for page, text in [(mine, "mine"), (theirs, "theirs")]:
        begin(page, "Segments")
        press(page, "e", "Control+a")
        page.keyboard.type(text)

    decide(theirs, "Control+Enter")
    press(mine, "Control+Enter")

    expect(mine.get_by_role("alert").locator("dd")).to_have_text(["mine", "theirs"])
    expect(mine.get_by_label("Text", exact=True)).to_have_value("theirs")
    press(mine, "y")
    expect(mine.get_by_label("Text", exact=True)).to_have_value("mine")


def test_answers_wait_for_a_new_sign_in(opened, silent):
    page = opened(silent)
    begin(page, "Segments")
    page.context.clear_cookies(name=re.compile(r"tiercel-\w+$"))

    press(page, "r")
    expect(page.locator("[data-toast]")).to_contain_text("sign in again")
    page.request.get(silent)

    expect(page.locator("[data-badge=segments]")).to_have_text("2", timeout=10_000)


def test_charts_lead_to_lines_that_play_and_go_to_review(demo, opened):
    page = opened(demo)
    page.get_by_role("link", name="Statistics").click()
    points = page.locator("#map .point")
    points.first.wait_for()
    assert points.count() == int(page.locator(".figures strong").nth(2).inner_text())
    expect(page.locator("#map .land path")).to_have_count(1)

    with page.expect_download() as saved:
        page.get_by_role("button", name="Hours by domain as SVG").click()
    assert "Narrative" in saved.value.path().read_text(encoding="utf-8")

    page.get_by_label("Subset", exact=False).first.select_option("labelled")
    page.get_by_role("button", name="Filter").click()
    expect(page).to_have_url(re.compile(r"/statistics/\?subset=labelled$"))

    bar = page.locator("#duration .point").nth(2)
    bar.scroll_into_view_if_needed()
    box = bar.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=50)
    expect(page).to_have_url(
        re.compile(r"/search/\?subset=labelled.*duration_from=2&duration_below=3")
    )

    lines = page.locator(".concordance li")
    page.keyboard.press("j")
    expect(page.locator("[data-playing] [aria-current]")).to_have_text(re.compile(r"[23]\.\d s"))

    word = lines.first.locator(".speech").inner_text().split()[1].strip(".,")
    page.get_by_label("Find").fill(word.upper())
    page.keyboard.press("Enter")
    expect(lines.first.locator("mark")).to_have_text(word, ignore_case=True)

    lines.first.get_by_role("checkbox").check()
    page.get_by_role("button", name="Send ticked lines to review").click()
    expect(page.get_by_role("status").first).to_have_text("Sent 1 line to review.")


@pytest.mark.parametrize(
    ("scheme", "width", "rules"), [("light", 1280, {}), ("dark", 360, {"runOnly": RULES_OF_LOOKS})]
)
def test_every_page_is_accessible_and_fits_its_screen(opened, demo, scheme, width, rules):
    page = opened(demo, color_scheme=scheme, viewport={"width": width, "height": 800})
    findings, options = [], {"preload": False, "resultTypes": ["violations"], **rules}

    def audit():
        page.wait_for_load_state("networkidle")
        page.evaluate(AXE.read_text(encoding="utf-8"))
        for found in page.evaluate("options => axe.run(options)", options)["violations"]:
            if found["impact"] in ("serious", "critical"):
                findings.append((page.url, found["id"], found["nodes"][0]["html"]))
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            findings.append((page.url, "wider than the screen"))

    for name in [*OTHER_PAGES, *LISTS]:
        go(page, name)
        audit()
        if name in LISTS:
            page.locator("td a").last.click()
            audit()

    press(page, "?")
    audit()
    for path in (
        "search/?q=a&mode=substring",
        "languages/haw/",
        "languages/haw/words/",
        "speakers/1/",
        "sessions/1/",
        "join/lapsed/",
        "sign-in/",
        "nowhere/",
    ):
        page.goto(demo.partition("sign-in")[0] + path)
        audit()

    assert findings == []
