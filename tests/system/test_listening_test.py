"""A listening test, from its setting up to its scores, in Chromium at phone size."""

import threading

import pytest
import waitress
from django.core.wsgi import get_wsgi_application
from playwright.sync_api import expect

from corpus.models import User
from tests.builders.opinions import bare_system
from tests.builders.requests import signed_in
from tests.system.test_removal_request import PHONE, check, press


@pytest.fixture(scope="module", autouse=True)
def queries_beside_playwright(django_db_setup):
    """Django takes Playwright's loop for an async server, whose requests a query would stall."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield


@pytest.fixture
def site(transactional_db, home):
    """Its address, and an admin's cookies. It is served by this process, which spares a start."""
    bare_system("Beeper", 440)
    cookies = signed_in(User.objects.create(username="owner", is_superuser=True)).cookies

    server = waitress.create_server(get_wsgi_application(), host="127.0.0.1", port=0, threads=1)
    threading.Thread(target=server.run, daemon=True).start()
    address = f"http://127.0.0.1:{server.effective_port}"
    yield (
        address,
        [{"name": one.key, "value": one.value, "url": address} for one in cookies.values()],
    )
    server.task_dispatcher.shutdown()
    server.trigger.pull_trigger(server.close)


def test_a_listener_rates_by_keyboard_once_each_clip_has_ended(site, browser):
    address, cookies = site
    page = browser.new_page(**PHONE)
    page.context.add_cookies(cookies)
    page.goto(f"{address}/listening-tests/new/")
    page.get_by_label("Name").fill("Voices")
    page.get_by_label("Beeper").check()
    page.get_by_label("Sentences").fill("2")
    press(page, "Make the test")
    link, results = page.locator("code").first.inner_text(), page.url

    page.context.clear_cookies()
    page.goto(link)
    page.get_by_label("headphones").check()
    press(page, "Start listening")
    check(page)

    page.locator("audio").evaluate("clip => clip.play().then(() => { clip.currentTime = 0.9; })")
    expect(page.locator("audio")).to_have_js_property("ended", True)
    expect(page.get_by_label("Mostly natural")).to_be_disabled()

    for key in "45":
        expect(page.get_by_role("button", name="Play")).to_be_focused()
        page.keyboard.press("Space")
        expect(page.get_by_role("status")).to_contain_text("Now answer")
        page.keyboard.press(key)
        with page.expect_navigation():
            page.keyboard.press("Enter")
    expect(page.get_by_text("nothing more to rate")).to_be_visible()

    page.context.add_cookies(cookies)
    page.goto(results)
    expect(page.get_by_role("row", name="Beeper")).to_contain_text("4.50")
