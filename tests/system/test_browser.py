"""The demo, used in Chromium."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.builders.archive import released

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
LISTS = ["Recordings", "Tiers", "Segments", "Pairings", "Versions", "Metadata", "Releases"]


@pytest.fixture
def link(tiercel):
    with tiercel.serving("demo") as link:
        yield link


def opened(browser, link, errors, **options):
    page = browser.new_page(**options)
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("console", lambda line: line.type == "error" and errors.append(line.text))
    page.goto(link)
    return page


def go(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_a_person_hears_a_tier_decides_and_finds_it_in_the_next_release(browser, link, home):
    out, errors = home / "demo" / "release", []
    page = opened(browser, link, errors)
    before = {row["id"] for row in released(out)}

    go(page, "Tiers")
    page.get_by_role("link", name="Start").click()
    expect(page.locator("[data-status]")).to_contain_text("–")
    with page.expect_response(lambda response: "/audio?" in response.url) as heard:
        page.keyboard.press("j")
    expect(page.locator("[data-playing]")).to_have_count(1)
    expect(page.locator("[data-playing]")).to_have_count(0, timeout=20_000)
    sound = page.request.get(heard.value.url).body()
    text = page.locator("li:has([aria-current]) .speech").inner_text()

    press(page, "a")
    page.get_by_role("button", name="Rebuild now").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Release 2", timeout=60_000)

    expect(page.get_by_role("row").filter(has_text="accept")).to_have_count(1)
    added = {row["audio"]["bytes"]: row["text"] for row in released(out) if row["id"] not in before}
    assert added[sound] == text
    assert errors == []


def test_every_other_queue_can_be_settled(browser, link, home):
    out, errors = home / "demo" / "release", []
    page = opened(browser, link, errors)

    for queue, key in [("Segments", "a"), ("Versions", "1"), ("Pairings", "1")]:
        go(page, queue)
        page.locator("td a").first.click()
        page.wait_for_load_state()
        press(page, key)

    go(page, "Languages")
    page.get_by_label("Or an ISO code").fill("quz")
    page.get_by_role("button", name="Save").click()

    go(page, "Terms")
    page.get_by_label("means").first.select_option("user")
    page.get_by_role("button", name="Save").first.click()

    go(page, "Metadata")
    page.get_by_role("checkbox", name="uyghur/ug02.opus").check()
    page.get_by_label("Set", exact=False).last.select_option("licence")
    page.locator("input[name=value]").press_sequentially("a joint licence")
    page.get_by_role("button", name="For those ticked").click()

    page.get_by_role("button", name="Rebuild now").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Release 2", timeout=60_000)

    rows = released(out)
    last = {row["source"]: row for row in rows}
    assert [row["source"] for row in rows if row["checked"]] == ["oromo/om01.mp3"]
    assert "basque/day1/eu01.opus" in last
    assert last["quechua/qu01.mp3"]["language"] == "quz"
    assert last["oromo/om02.opus"]["access"] == "user"
    assert last["uyghur/ug02.opus"]["licence"] == "a joint licence"
    expect(page.get_by_role("link", name="Versions")).to_have_text("Versions")
    assert errors == []


def test_every_page_is_accessible_in_light_and_dark_and_fits_a_phone(browser, link):
    errors, findings = [], []
    for scheme, width in [("light", 1280), ("dark", 360)]:
        size = {"width": width, "height": 800}
        page = opened(browser, link, errors, color_scheme=scheme, viewport=size)

        def audit(page=page):
            page.wait_for_load_state("networkidle")
            page.evaluate(AXE.read_text(encoding="utf-8"))
            for found in page.evaluate("axe.run()")["violations"]:
                if found["impact"] in ("serious", "critical"):
                    findings.append((page.url, found["id"], found["nodes"][0]["html"]))
            if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
                findings.append((page.url, "wider than the screen"))

        for name in ["Overview", "Languages", "Quality", "Terms", "Files", "Jobs", *LISTS]:
            go(page, name)
            audit()
            if name in LISTS:
                page.locator("td a").last.click()
                audit()

    assert (findings, errors) == ([], [])
