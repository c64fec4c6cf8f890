"""Uploading in Chromium, and the pages that the content policy bears on most."""

import os

import pytest
from playwright.sync_api import expect

from tests.builders.archive import snapshot
from tests.system.test_browser import go, opened  # noqa: F401

PIECE = 8 * 2**20
PATIENCE = {"timeout": 30_000}


@pytest.fixture
def page(tiercel, opened):  # noqa: F811
    with tiercel.serving("serve") as link:
        page = opened(link)
        page.on("dialog", lambda dialog: dialog.accept())
        go(page, "Add files")
        page.get_by_label("Name").fill("Field trip")
        page.keyboard.press("Enter")
        page.wait_for_selector("[data-listening]")
        yield page


def choose(page, button, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).press("Enter")
    chooser.value.set_files(path)


def test_a_folder_is_dropped_and_a_large_file_resumes_after_a_break_and_a_reload(
    page, archive, home, tmp_path
):
    archive.session("day 1/ngá")
    (archive / "photo.jpg").write_bytes(b"picture")
    drag = {"items": [], "files": [str(archive.path)], "dragOperationsMask": 1}
    tools = page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        tools.send("Input.dispatchDragEvent", {"type": kind, "x": 600, "y": 150, "data": drag})
    expect(page.locator("[data-summary]")).to_contain_text(
        "2 of 3 have arrived. 1 not sent", **PATIENCE
    )
    expect(page.locator(".failed")).to_contain_text("Tiercel takes recordings")

    large = tmp_path / "large.wav"
    large.write_bytes(os.urandom(2 * PIECE + 5))
    offsets = []

    def break_twice(route):
        """Once for a moment, and once until the page is reloaded."""
        if route.request.method != "PATCH":
            return route.continue_()
        offsets.append(int(route.request.headers["upload-offset"]) // PIECE)
        return {2: route.abort, 4: lambda: None}.get(len(offsets), route.continue_)()

    page.route("**/api/v1/uploads/*/", break_twice)
    with page.expect_request(lambda sent: sent.headers.get("upload-offset") == str(2 * PIECE)):
        choose(page, "Choose files", large)
    page.reload()
    page.wait_for_selector("[data-listening]")
    expect(page.locator("[data-stored]")).to_contain_text("kept until")

    choose(page, "Choose files", large)
    expect(page.locator("[data-summary]")).to_have_text("1 of 1 have arrived.", **PATIENCE)
    expect(page.get_by_role("button", name="Build now")).to_be_visible()

    assert offsets == [0, 1, 1, 2, 2]
    [deposit] = (home / "uploads").glob("upload-*")
    assert snapshot(deposit) == {
        "archive/day 1/ngá.eaf": (archive / "day 1/ngá.eaf").read_bytes(),
        "archive/day 1/ngá.wav": (archive / "day 1/ngá.wav").read_bytes(),
        "large.wav": large.read_bytes(),
    }


def test_the_policy_stops_inline_code_and_lets_the_api_docs_work(page, browser):
    page.goto(page.url.partition("/add/")[0] + "/api/v1/docs/")
    page.locator(".opblock-summary-control").first.click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("200", **PATIENCE)

    other = browser.new_page()
    other.goto(page.url.partition("/api/")[0] + "/sign-in/")
    planted = "<style>h1 { display: none }</style><img src=x onerror='document.title = 1'>"
    other.evaluate("html => document.body.insertAdjacentHTML('beforeend', html)", planted)
    other.wait_for_load_state("networkidle")
    expect(other.locator("h1")).to_be_visible()
    assert other.title() == "Sign in · Tiercel"
