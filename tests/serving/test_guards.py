import re

import pytest
from fastapi import HTTPException

from claimwatch.core.errors import InputError
from claimwatch.serving.access import require_credentials
from claimwatch.serving.rates import Rate
from tests.serving.desk import READER, REVIEWER, bearer, review, sign_in, submit, words

APPROVAL = {"action": "approve", "reviewer": "A. Reviewer"}


@pytest.fixture
def locked(room, serve, monkeypatch):
    monkeypatch.setenv("CLAIMWATCH_READER_TOKEN", READER)
    room.sweep(9)
    return serve()


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.7", "desk.example", "127.0.0.1.example"])
def test_any_other_address_than_loopback_needs_credentials(host, monkeypatch):
    with pytest.raises(InputError, match="CLAIMWATCH_READER_TOKEN"):
        require_credentials(host)
    monkeypatch.setenv("CLAIMWATCH_READER_TOKEN", READER)
    require_credentials(host)


def test_the_two_tokens_must_differ(monkeypatch):
    for host in ("127.0.0.1", "::1", "localhost"):
        require_credentials(host)
    monkeypatch.setenv("CLAIMWATCH_READER_TOKEN", READER)
    monkeypatch.setenv("CLAIMWATCH_REVIEWER_TOKEN", READER)
    with pytest.raises(InputError, match="must differ"):
        require_credentials("127.0.0.1")


def test_a_desk_behind_a_proxy_needs_credentials_and_keeps_its_prefix(room, serve, monkeypatch):
    room.settings["serve"] = {"public_url": "https://desk.example/claims"}
    with pytest.raises(InputError, match=r"desk\.example"):
        serve()
    monkeypatch.setenv("CLAIMWATCH_READER_TOKEN", READER)
    client = serve()
    for path in ("/runs", "/claims/runs"):
        assert 'href="/claims/sources"' in client.get(path, headers=bearer(READER) | {"Host": "desk.example"}).text


def test_a_stranger_sees_nothing(locked):
    pages = ["/", "/watchlists/harbour", "/rulings/1", "/rulings/1/documents/1", "/checks", "/sources", "/runs"]
    for path in pages:
        response = locked.get(path)
        assert (response.status_code, "Elwick" in response.text) == (401, False), path
    for path, methods in locked.get("/openapi.json").json()["paths"].items():
        for method in methods:
            assert locked.request(method, re.sub(r"{\w+}", "1", path), json={}).status_code == 401, path


def test_a_reader_can_read_but_neither_review_nor_steer(locked, launches):
    assert locked.get("/api/rulings/1", headers=bearer(READER)).status_code == 200
    assert locked.post("/api/rulings/1/reviews", json=APPROVAL, headers=bearer(READER)).status_code == 403
    assert locked.post("/api/runs", json={}, headers=bearer(READER)).status_code == 403

    assert "Sign in to review" in words(sign_in(locked, READER, then="/rulings/1"))
    assert submit(locked, "/rulings/1/reviews", action="approve").status_code == 403
    assert submit(locked, "/runs").status_code == 403
    assert (locked.get("/api/reviews").json()["total"], launches) == (0, [])


def test_without_tokens_reading_is_open_and_the_page_says_how_to_review(room, serve, monkeypatch):
    monkeypatch.delenv("CLAIMWATCH_REVIEWER_TOKEN")
    room.sweep(9)
    client = serve()
    assert "CLAIMWATCH_REVIEWER_TOKEN" in client.get("/rulings/1").text
    assert client.post("/api/rulings/1/reviews", json=APPROVAL).status_code == 403
    assert client.post("/api/rulings/1/reviews", json=APPROVAL, headers=bearer("")).status_code == 401
    assert sign_in(client, "").status_code == 401


def test_a_signed_in_browser_cannot_be_made_to_review(client):
    cookie = sign_in(client).history[0].headers["set-cookie"].lower()
    assert ("httponly" in cookie, "samesite=lax" in cookie, REVIEWER in cookie) == (True, True, False)

    assert client.post("/rulings/1/reviews", data={"action": "approve"}).status_code == 403
    assert client.post("/rulings/1/reviews", data={"action": "approve", "csrf": "é"}).status_code == 403
    assert client.post("/api/rulings/1/reviews", json=APPROVAL).status_code == 403
    for name, value in [("Origin", "http://127.0.0.1:9"), ("Origin", "null"), ("Sec-Fetch-Site", "same-site")]:
        client.headers[name] = value
        assert submit(client, "/rulings/1/reviews", action="approve").status_code == 403
        assert client.post("/api/verify", json={"claim": "Tolls doubled."}).status_code == 403
        del client.headers[name]
    assert client.get("/api/reviews").json()["total"] == 0


def test_signing_out_ends_the_session_and_signing_in_stays_on_the_site(serve):
    client = serve()
    for elsewhere in ("//elsewhere.example", "/\\elsewhere.example", "https://elsewhere.example", "/\t/elsewhere"):
        assert sign_in(client, then=elsewhere).history[0].headers["location"] == "/"
    session = dict(client.cookies)
    submit(client, "/sign-out")
    client.cookies.update(session)
    assert "Sign out" not in client.get("/").text


def test_host_names_body_sizes_and_headers(serve):
    client = serve()
    for host, status in [("localhost:1", 200), ("[::1]:8420", 200), ("elsewhere.example", 400), ("[", 400)]:
        response = client.get("/", headers={"Host": host})
        assert response.status_code == status
        assert "default-src 'none'" in response.headers["content-security-policy"]
    assert client.post("/api/verify", json={"claim": "x" * 1_000_001}).status_code == 413
    pieces = iter([b" " * 600_000] * 2)
    assert client.post("/api/verify", content=pieces, headers={"Content-Type": "application/json"}).status_code == 413


def test_guessing_tokens_is_cut_short(client):
    assert {client.get("/api/runs", headers=bearer(f"guess-{n}")).status_code for n in range(10)} == {401}
    refused = review(client, "approve")
    assert (refused.status_code, int(refused.headers["retry-after"]) <= 60) == (429, True)
    assert sign_in(client).status_code == 429


def test_a_rate_is_kept_by_address_and_by_minute():
    now = [0.0]
    rate = Rate(1, "calls", lambda: now[0])
    rate.spend("one")
    rate.spend("other")
    with pytest.raises(HTTPException, match="60 s"):
        rate.spend("one")
    now[0] = 60
    rate.spend("one")
