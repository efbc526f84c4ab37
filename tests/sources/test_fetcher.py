import gzip
import os
import shutil
import socket
import ssl
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from claimwatch.core.errors import BadResponse, Unreachable
from claimwatch.outbound.limiter import Limiters
from claimwatch.sources import isolation, transport
from claimwatch.sources.base import Context
from claimwatch.sources.guard import Guard, PrivateAddress, is_public
from tests.sources.helpers import STORY, pdf
from tests.support.loopback import Reply, serving
from tests.support.services.site import LOOPBACK, OPEN_GUARD, STRICT_GUARD, Site, redirect, site
from tests.support.services.web import article


@pytest.fixture
def fetcher(tmp_path, stack, meter):
    def start(guard=OPEN_GUARD):
        made = Context(tmp_path, Limiters(), meter, guard).fetcher
        stack.callback(made.transport.close)
        return made

    return start


@pytest.fixture
def short_deadline(monkeypatch):
    monkeypatch.setattr(transport, "DEADLINE", 0.3)


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "224.0.0.1"),
        *("::", "::1", "fe80::1", "fc00::1", "fec0::1", "ff0e::1", "::ffff:10.0.0.1", "::10.0.0.1"),
        *("64:ff9b::10.0.0.1", "2002:0a00:0001::"),
    ],
)
def test_private_ranges_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["11.22.33.44", "2a00:1:2::3", "::ffff:11.22.33.44", "64:ff9b::11.22.33.44"])
def test_public_ranges_are(address):
    assert is_public(address)


def test_one_private_address_among_public_ones_is_enough_to_refuse():
    guard = Guard(lambda host: ["11.22.33.44", "10.0.0.1"])
    with pytest.raises(PrivateAddress):
        guard.addresses("mixed.example", 1, private=False)


@pytest.mark.parametrize("host", ["news.example", LOOPBACK])
def test_a_private_host_gets_no_request(fetcher, web, host):
    with pytest.raises(PrivateAddress):
        fetcher(STRICT_GUARD).page(web.at("/a", host))
    assert web.requests == []


def test_a_name_that_turns_private_is_caught_when_connecting(fetcher, web):
    verdicts = iter([True, False])
    with pytest.raises(PrivateAddress):
        fetcher(Guard(OPEN_GUARD.resolve, lambda address: next(verdicts))).page(web.at("/a"))
    assert [request.path for request in web.requests] == ["/robots.txt"]


def test_leave_to_be_private_does_not_follow_a_redirect_elsewhere(fetcher, web):
    with site({"/": article(STORY)}) as other:
        web.pages |= {"/away": redirect(other.at("/")), "/near": redirect("/a"), "/a": article(STORY)}
        run = fetcher(STRICT_GUARD)
        assert run.page(web.at("/near"), private=True).text == STORY
        with pytest.raises(PrivateAddress):
            run.page(web.at("/away"), private=True)
        with pytest.raises(PrivateAddress):
            run.page(web.at("/a"))
        assert (other.requests, run.last_read(web.at("/a"))) == ([], None)


def test_a_proxy_is_used_but_not_for_private_names(fetcher, web, monkeypatch):
    web.pages["/a"] = article(STORY)
    monkeypatch.setattr(transport, "getproxies", lambda: {"http": web.at("", LOOPBACK)})
    monkeypatch.setattr(transport, "proxy_bypass", lambda host: False)
    with site() as origin:
        with pytest.raises(PrivateAddress):
            fetcher(STRICT_GUARD).page(origin.at("/a"))
        assert web.requests == []
        assert fetcher().page(origin.at("/a")).text == STORY
        assert origin.requests == []


@pytest.mark.parametrize("url", ["file:///no/such/file", "javascript:1", "http://", "http://[", "news.example/a"])
def test_only_web_addresses_are_fetched(fetcher, url):
    with pytest.raises(BadResponse, match="not an http"):
        fetcher(Guard(lambda host: [])).page(url)


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_tls_checks_the_name_although_the_connection_is_made_to_a_number(fetcher, tmp_path, monkeypatch):
    pem = tmp_path / "site.pem"
    make = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=news.example"
    extra = ["-addext", "subjectAltName=DNS:news.example", "-keyout", pem, "-out", pem]
    subprocess.run([*make.split(), *extra], check=True, capture_output=True)
    monkeypatch.setattr(transport, "_ssl_context", lambda: ssl.create_default_context(cafile=pem))
    certified = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    certified.load_cert_chain(pem)
    with serving(Site({"/a": article(STORY)})) as server:
        server.socket = certified.wrap_socket(server.socket, server_side=True)
        assert fetcher().page(f"https://news.example:{server.server_port}/a").text == STORY
        with pytest.raises(Unreachable, match="certificate"):
            fetcher().page(f"https://other.example:{server.server_port}/a")


def test_a_trickling_body_meets_the_deadline(fetcher, web, short_deadline):
    web.pages["/a"] = lambda request: Reply(time.sleep(0.05) or b"x" for _ in range(200))
    with pytest.raises(Unreachable, match="did not answer in full"):
        fetcher().page(web.at("/a"))


def test_redirects_share_one_deadline(fetcher, web, short_deadline):
    web.pages |= {f"/{n}": lambda request, n=n: time.sleep(0.2) or redirect(f"/{n + 1}") for n in range(3)}
    with pytest.raises(Unreachable, match="did not answer in full"):
        fetcher().page(web.at("/0"))


def test_a_pdf_is_read_in_a_process_of_its_own(fetcher, web):
    web.pages |= {"/a": pdf("Tolls did not change."), "/scan": pdf("")}
    page = fetcher().page(web.at("/a"))
    assert (page.text, page.url) == ("Tolls did not change.", web.at("/a"))
    with pytest.raises(BadResponse, match="no readable text"):
        fetcher().page(web.at("/scan"))


@pytest.mark.parametrize(
    "page", [pdf(") Tj 1 1 Td (a" * 200_000), "<div><p>Word <a>word</a></p></div>" * 200_000], ids=["pdf", "html"]
)
def test_a_page_that_takes_for_ever_to_parse_meets_a_deadline(fetcher, web, monkeypatch, page):
    monkeypatch.setattr(isolation, "DEADLINE", 0.5)
    web.pages["/a"] = page
    with pytest.raises(BadResponse, match="could not be extracted within"):
        fetcher().page(web.at("/a"))


def test_a_silent_server_meets_the_deadline(fetcher, short_deadline):
    with socket.create_server((LOOPBACK, 0)) as silent, pytest.raises(Unreachable, match="did not answer in full"):
        fetcher().page(f"http://news.example:{silent.getsockname()[1]}/")


def test_a_silent_resolver_meets_the_deadline(fetcher, web, short_deadline):
    released = threading.Event()
    with pytest.raises(Unreachable, match="could not be resolved"):
        fetcher(Guard(lambda host: released.wait(5) and [])).page(web.at("/a"))
    released.set()


@pytest.mark.parametrize(
    "page", [b"x" * 60_000, Reply(gzip.compress(b"x" * 10**7), headers={"content-encoding": "gzip"})]
)
def test_size_is_capped_before_and_after_decompression(fetcher, web, monkeypatch, page):
    monkeypatch.setattr(transport, "LARGEST_BODY", 50_000)
    web.pages["/a"] = page
    with pytest.raises(BadResponse, match="larger than"):
        fetcher().page(web.at("/a"))


def test_gzip_is_read_whole_or_not_at_all(fetcher, web):
    packed = gzip.compress(article(STORY).encode())
    for path, body in {"/whole": packed, "/cut": packed[:-20]}.items():
        web.pages[path] = Reply(body, headers={"content-encoding": "gzip"})
    assert fetcher().page(web.at("/whole")).text == STORY
    with pytest.raises(Unreachable, match="cut short"):
        fetcher().page(web.at("/cut"))


def test_a_compression_that_was_not_asked_for_is_not_read_as_text(fetcher, web):
    web.pages["/a"] = Reply(bytes(range(256)), headers={"content-encoding": "br"})
    with pytest.raises(BadResponse, match="compressed as br"):
        fetcher().page(web.at("/a"))


def test_a_redirect_loop_ends(fetcher, web):
    web.pages |= {"/a": redirect("/b"), "/b": redirect("/a")}
    with pytest.raises(BadResponse, match="redirects more than"):
        fetcher().page(web.at("/a"))


def test_robots_txt_is_obeyed_on_every_hop_and_read_once(fetcher, web, monkeypatch):
    monkeypatch.setenv("CLAIMWATCH_CONTACT", "desk@example.org")
    rules = "User-agent: claimwatch\nDisallow: /closed"
    web.pages |= {"/robots.txt": rules, "/open": article(STORY), "/via": redirect("/closed")}
    run = fetcher()
    assert run.page(web.at("/open")).text == STORY
    with pytest.raises(BadResponse, match=r"robots\.txt"):
        run.page(web.at("/via"))
    assert [request.path for request in web.requests] == ["/robots.txt", "/open", "/via"]
    agent = web.requests[0].headers["user-agent"]
    assert agent.startswith("claimwatch/") and "desk@example.org" in agent


def test_nothing_is_fetched_while_robots_txt_is_down(fetcher, web):
    web.pages["/robots.txt"] = Reply("", 500)
    with pytest.raises(Unreachable):
        fetcher().page(web.at("/a"))
    assert web.visits("/a") == []


def test_a_refused_page_does_not_stop_its_site(fetcher, web):
    web.pages |= {"/members": Reply("", 403), "/a": article(STORY)}
    run = fetcher()
    with pytest.raises(BadResponse, match="403"):
        run.page(web.at("/members"))
    assert run.page(web.at("/a")).text == STORY


def test_a_page_is_fetched_once_however_it_is_reached(fetcher, web):
    web.pages |= {"/a": article(STORY), "/short": redirect("/a")}
    with ThreadPoolExecutor(6) as pool:
        pages = list(pool.map(fetcher().page, [web.at("/a"), web.at("/a#top"), web.at("/short")] * 2))
    assert {(page.url, page.text) for page in pages} == {(web.at("/a"), STORY)}
    assert len(web.visits("/a")) == 1


def test_a_lasting_outage_is_tried_for_one_round_of_retries(fetcher, web, quick_retries):
    web.pages["/a"] = Reply("", 500)
    run = fetcher()
    for _ in range(8):
        with pytest.raises(Unreachable):
            run.page(web.at("/a"))
        time.sleep(0.011)
    assert len(web.visits("/a")) == 3


def test_the_next_night_asks_whether_the_page_changed(fetcher, web, tmp_path):
    def page(request):
        unchanged = request.headers["if-none-match"] == '"v1"'
        return Reply("", 304) if unchanged else Reply(article(STORY), headers={"etag": '"v1"'})

    web.pages["/a"] = page
    first = fetcher().page(web.at("/a"))
    (file,) = (tmp_path / "pages").iterdir()
    os.utime(file, (0, 0))
    assert fetcher().page(web.at("/a")) == first
    assert web.visits("/a")[1].headers["if-none-match"] == '"v1"'
    assert file.stat().st_mtime > 0, "retention must not prune a page that is in use"

    file.write_text("{damaged")
    assert fetcher().page(web.at("/a")) == first
