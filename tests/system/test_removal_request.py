"""A request, its upholding and the receipt, in Chromium at phone size."""

import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from corpus.pipeline.release.removal_list import opaque_id
from tests.builders.archive import released
from tests.builders.requests import fill

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
MAX_PAGE_BYTES = 5000  # as sent


@pytest.fixture
def link(tiercel, archive, out):
    fill(archive)
    tiercel.run(*tiercel.building(archive, out), "--only", "labelled")
    with tiercel.serving("serve") as link:
        yield link


def check(page):
    page.evaluate(AXE.read_text(encoding="utf-8"))
    found = page.evaluate("axe.run()")["violations"]
    assert [(page.url, one["id"], one["nodes"][0]["html"]) for one in found] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def press(page, name, role="button"):
    if name == "Requests":  # a phone folds the side bar away
        page.get_by_role("button", name="Menu").tap()
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.tap()


def test_a_request_is_made_upheld_and_receipted(browser, link, out):
    steward = browser.new_page(**PHONE)
    asker = browser.new_page(**PHONE, java_script_enabled=False, locale="es-MX")
    auditor = browser.new_page(**PHONE, locale="es-MX")  # axe-core is a script
    fetched = []
    asker.on("requestfinished", lambda request: fetched.append(request))

    def check_public():
        auditor.goto(asker.url)
        check(auditor)

    steward.goto(link)
    for name in ("Requests", "Catalogues", "river"):
        press(steward, name, "link")
        check(steward)
    steward.get_by_label("What may be released").check()
    steward.get_by_label("Local names for Mboshi").fill("Embósi")
    press(steward, "Save")

    asker.goto(link.partition("sign-in")[0] + "removal/")
    expect(asker.get_by_text("traducida por un modelo")).to_be_visible()
    check_public()
    press(asker, "Buscar una grabación", "link")
    asker.get_by_label("Lengua que se habla").fill("embosi")
    asker.get_by_label("Lugar").fill("sao gabriel")
    asker.get_by_label("Año").fill("2010")
    press(asker, "Buscar")
    check_public()

    press(asker, "Pedir que se retire", "link")
    check_public()
    asker.get_by_label("Desde").fill("2,6 seg")
    asker.get_by_label("Hasta").fill("4.4")
    asker.get_by_label("algo más").fill("Mi abuela dice «mbóa ya tsúsu», y es privado.")
    press(asker, "Enviar la solicitud")
    expect(asker.get_by_text("Escriba el tiempo como")).to_be_visible()
    asker.get_by_label("Hasta").fill("0:04.4")
    press(asker, "Enviar la solicitud")
    expect(asker.get_by_text("queda apartado")).to_be_visible()
    private = asker.url

    press(steward, "Requests", "link")
    expect(steward.locator("[data-badge=requests]")).to_have_text("1")
    check(steward)
    for name in ("Request 1", "Let them listen"):
        press(steward, name, "link")
        check(steward)
    press(steward, "Make a link")
    steward.get_by_label("Reply on their page").fill("¿Es esta la grabación?")
    press(steward, "Send the reply")

    asker.reload()
    check_public()
    press(asker, "Escuchar la grabación", "link")
    check_public()
    with asker.expect_response(lambda response: response.url.endswith(".mp3")) as played:
        asker.locator("audio").press("Space")
    assert played.value.ok
    assert "referer" not in played.value.request.all_headers()
    auditor.locator("audio").press("Space")
    expect(auditor.locator("audio")).not_to_have_js_property("currentTime", 0)

    asker.goto(private)
    asker.get_by_label("Escríbanos").fill("Sí, es «mbóa ya tsúsu».")
    press(asker, "Enviar el mensaje")

    steward.reload()
    expect(steward.get_by_text("Sí, es")).to_be_visible()
    press(steward, "Preview the removal", "link")
    check(steward)
    press(steward, "Uphold, and erase for good")

    deadline = time.monotonic() + 90
    while not steward.get_by_text("Erasing finished").count() and time.monotonic() < deadline:
        steward.wait_for_timeout(500)
        steward.reload()
    expect(steward.get_by_text("river/frog.eaf")).to_be_visible()
    check(steward)

    asker.reload()
    check_public()
    receipt = asker.locator("main").inner_text()
    assert "Su solicitud fue aceptada" in receipt
    assert "Terminamos de borrarlo" in receipt
    assert "conjuntos que compartimos\n1\n" in receipt
    assert [word for word in ("tsúsu", "frog") if word in receipt] == []

    others = [one for one in fetched if not one.url.endswith(".mp3")]
    assert {one.resource_type for one in others} == {"document"}
    assert max(one.sizes()["responseBodySize"] for one in others) < MAX_PAGE_BYTES

    [clip] = [
        row["id"] for row in released(out) if "tsúsu" in row["text"] and row["session"] == "frog"
    ]
    assert opaque_id(clip) in auditor.request.get(private.partition("/r/")[0] + "/list.txt").text()
