"""A fictional newsroom with a few claims, and ways to visit its pages."""

import threading
import time
from contextlib import contextmanager

import lxml.html
import uvicorn

from tests.support.desk import BRIDGE, article, post

READER, REVIEWER = "reader-3f9c1a77", "reviewer-b81d02e4"
TOLLS = "Tunnel tolls doubled in March."
CLOSED = "The Elwick bridge is closed to all traffic until further notice."
NOTICE = f"Inspectors found cracks in the northern pier on Monday. {CLOSED} Drivers should use the tunnel."


class Launches(list):
    """Notes what it is asked to start."""

    def check(self, claim, watchlist):
        self.append(("check", claim, watchlist))

    def sweep(self, watchlists):
        self.append(("sweep", list(watchlists)))

    def resume(self, run):
        self.append(("resume", run))


def stock(newsroom):
    """Once swept, the bridge is established on the port's word and the tolls are contradicted."""
    newsroom.watchlist |= {
        "primary": ["port.example"],
        "claims": [{"id": "bridge", "claim": BRIDGE}, {"id": "tolls", "claim": TOLLS}],
    }
    newsroom.press = [
        article("port", NOTICE, title="Notice to road users", published="2026-03-08"),
        article("coastpost", "Tunnel tolls have not doubled in March, the treasurer said.", published="2026-03-08"),
    ]
    newsroom.posts = [post("cabbie", "Tunnel tolls doubled in March and nobody told us.")]
    return newsroom


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def page(response):
    return lxml.html.fromstring(response.text)


def words(response):
    return " ".join(page(response).text_content().split())


def submit(client, address, **fields):
    """Post a form with the token that this client's pages carry."""
    (token, *_) = page(client.get("/sign-in")).xpath("//input[@name='csrf']/@value")
    return client.post(address, data={"csrf": token} | fields)


def sign_in(client, token=REVIEWER, name="A. Reviewer", **fields):
    return submit(client, "/sign-in", token=token, name=name, **fields)


def claim(client, name="bridge"):
    return next(item for item in client.get("/api/claims").json()["items"] if item["id"] == name)


def review(client, action, name="bridge", serial=None, **fields):
    decision = {"action": action, "reviewer": "A. Reviewer"} | fields
    address = f"/api/rulings/{serial or claim(client, name)['serial']}/reviews"
    return client.post(address, json=decision, headers=bearer(REVIEWER))


@contextmanager
def listening(app, port):
    server = uvicorn.Server(uvicorn.Config(app, host="127.0.0.1", port=port, log_level="warning"))
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    while thread.is_alive() and not server.started:
        time.sleep(0.02)
    try:
        yield
    finally:
        server.should_exit = True
        thread.join()
