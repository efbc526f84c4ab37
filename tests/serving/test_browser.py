import shutil

import pytest

from claimwatch.serving.app import create_app
from tests.serving.desk import CLOSED, REVIEWER, listening
from tests.support.mail import html_of, text_of
from tests.support.prefect import free_port

playwright = pytest.importorskip("playwright.sync_api")

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.mark.slow
@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")
def test_from_a_digest_link_to_a_highlighted_quote_to_a_recorded_review(room, mail, launches):
    port = free_port()
    room.settings["serve"] = {"port": port}
    room.sweep(9)
    with listening(create_app(room.config, launches), port), playwright.sync_playwright() as driver:
        tab = driver.chromium.launch(executable_path=CHROMIUM, args=QUIET).new_page()
        tab.set_viewport_size({"width": 390, "height": 800})
        complaints = []
        tab.on("console", lambda message: complaints.append(message.text))
        tab.set_content(html_of(mail.messages[0]))
        tab.locator(".head", has_text="Elwick bridge").get_by_role("link", name="Review").first.click()
        tab.get_by_role("link", name="Stored document").click()
        playwright.expect(tab.locator("mark:target")).to_have_text(CLOSED)
        playwright.expect(tab.locator("mark:target")).to_be_in_viewport()

        tab.get_by_role("link", name="Sign in to review").click()
        tab.get_by_label("Your name").fill("A. Reviewer")
        tab.get_by_label("Token").fill(REVIEWER)
        tab.get_by_role("button", name="Sign in").click()
        tab.get_by_label("Note").fill("Rang the port.")
        tab.get_by_role("button", name="Approve as established").click()
        playwright.expect(tab.get_by_role("status")).to_contain_text("Review recorded")
        assert tab.evaluate("document.documentElement.scrollWidth") <= 390
        assert complaints == []

    room.sweep(10)
    assert "Rang the port." in " ".join(text_of(mail.messages[-1]).split())
