import pytest

from claimwatch.core import addresses, voices
from claimwatch.core.documents import Document
from tests.core.exhibits import REFUTES, SUPPORTS, label, post, read, site, verdict

TRUSTED = ("times.example", "post.example")


def origins(*exhibits, **policy):
    return {evidence.origin for evidence in verdict(*exhibits, **policy).evidence}


@pytest.mark.parametrize(
    ("document", "voice"),
    [
        ({"url": "https://news.bbc.co.uk/a"}, "bbc.com"),
        ({"url": "https://news.harbour.co.uk/a"}, "harbour.co.uk"),
        ({"url": "https://web.archive.org/web/2026id_/https://www.times.example/a"}, "times.example"),
        ({"url": "https://www-times-example.cdn.ampproject.org/c/s/www.times.example/a/amp"}, "times.example"),
        ({"url": "https://www.google.com/amp/s/amp.times.example/a"}, "times.example"),
        ({"url": "https://times.example/a", "author": "A Reporter"}, "times.example"),
        ({"url": "https://mobile.twitter.com/PortWatch/status/1"}, "x.com/portwatch"),
        ({"url": "https://bsky.app/profile/ana.example/post/3"}, "bsky.app/ana.example"),
        ({"url": "https://github.com/acme/app/issues/4", "author": "bo", "channel": "stream"}, "github.com/bo"),
        ({"url": "https://ana.substack.com/p/bridge"}, "ana.substack.com"),
        ({"url": "https://ana.blogspot.com/bridge"}, "ana.blogspot.com"),
        ({"url": "https://doi.org/10.5555/ABC"}, "doi:10.5555/abc"),
        ({"url": "https://europepmc.org/article/MED/1"}, "europepmc.org/article/MED/1"),
        ({"url": "http://127.0.0.1:8000/a"}, "127.0.0.1"),
        ({"author": "@Ana"}, "ana"),
        ({"id": "7", "source": "library", "url": "http://[broken"}, "library:7"),
    ],
)
def test_who_speaks(document, voice):
    assert voices.voice(Document(text="x", **document)) == voice


def test_one_page_has_one_address():
    spellings = ["http://www.a.example/s/?b=2&a=1&utm_source=x#top", "https://A.example:443/s/amp?a=1&b=2"]
    assert {addresses.canonical(url) for url in spellings} == {"a.example/s?a=1&b=2"}
    assert addresses.canonical("https://a.example/s?id=1") != addresses.canonical("https://a.example/s?id=2")


@pytest.mark.parametrize(
    ("entry", "document", "ranked"),
    [
        ("port.example", {"url": "https://news.port.example/a"}, True),
        ("https://www.port.example/", {"url": "https://port.example/a"}, True),
        ("gov", {"url": "https://www.fda.gov/a"}, True),
        ("port.example", {"url": "https://airport.example/a"}, False),
        ("port.example", {"url": "https://port.example.evil.example/a"}, False),
        ("port.example", {"url": "https://port.example@evil.example/a"}, False),
        ("port.example", {"url": "https://evil.example/a", "author": "port.example"}, False),
        ("port.example", {"url": "https://bsky.app/profile/port.example/post/1"}, True),
        ("port.example", {"url": "https://forum.port.example/t/1", "author": "bo", "channel": "stream"}, False),
        ("port.example/notices", {"url": "https://port.example/notices/1"}, True),
        ("port.example/notices", {"url": "https://port.example/blog/1"}, False),
        ("@port", {"url": "https://x.com/Port/status/1"}, True),
        ("x.com/port", {"url": "https://x.com/port/status/1", "author": "port", "channel": "stream"}, True),
        ("x.com/port", {"url": "https://x.com/portwatch/status/1"}, False),
        ("github.com/acme", {"url": "https://github.com/acme/app/releases/2"}, True),
        (
            "github.com/acme",
            {"url": "https://github.com/acme/app/issues/2", "author": "bo", "channel": "stream"},
            False,
        ),
        ("10.5555/abc", {"url": "https://doi.org/10.5555/ABC"}, True),
    ],
)
def test_whom_a_list_vouches_for(entry, document, ranked):
    assert voices.vouched_for(Document(text="x", **document), [entry]) is ranked


def test_a_preprint_and_its_article_are_one_origin():
    article = site("journal", SUPPORTS[0], dois=["10.5555/a", "10.1101/2026.1"])
    preprint = read(Document(text=SUPPORTS[1], url="https://doi.org/10.1101/2026.1"))
    assert origins(article, preprint) == {"journal.example"}


@pytest.mark.parametrize(
    ("derived", "how"),
    [
        (site("b", f"{SUPPORTS[1]} That is according to the Harbour Times."), "credit"),
        (site("b", f"{SUPPORTS[1]} The Harbour Times first reported the news."), "credit"),
        (site("b", f"LONDON (Reuters) - {SUPPORTS[1]}"), "wire"),
        (post("ana", f"{SUPPORTS[2]} https://harbourtimes.example/story?utm_medium=social"), "link"),
        (post("ana", SUPPORTS[2], repost_of="https://harbourtimes.example/story"), "repost"),
        (post("ana", f"Wow: {SUPPORTS[0]}"), "copy"),
    ],
)
def test_a_derived_document_is_folded_into_its_parent(derived, how):
    text = f"ELWICK (Reuters) - {SUPPORTS[0]} A ferry will run every half hour until the repairs are finished."
    ruled = verdict(derived, site("harbourtimes", text, published="2026-03-01", trusted=True))
    assert ruled.label == "unverified"
    assert [(e.origin, e.folded) for e in ruled.evidence] == [
        ("harbourtimes.example", None),
        ("harbourtimes.example", how),
    ]


def test_an_abbreviation_or_a_common_noun_is_no_credit():
    assert (
        len(
            origins(
                site("a", f"Alkaline phosphatase (AP) rose. {SUPPORTS[0]}"),
                site("b", f"An action potential (AP) fired. {SUPPORTS[1]}"),
            )
        )
        == 2
    )
    assert len(origins(site("police", SUPPORTS[0]), site("b", f"{SUPPORTS[1]} So it stays, according to police."))) == 2


def test_a_roundup_of_two_origins_does_not_join_them():
    roundup = site("c", f"{SUPPORTS[2]} This is according to the Times, and according to the Post.")
    assert label(site("times", SUPPORTS[0]), site("post", SUPPORTS[1]), roundup, trusted=TRUSTED) == "established"


@pytest.mark.parametrize(
    "dates", [(None, None, None), ("2026-03-01", "2026-03-01", "2026-03-02"), ("2026-03-01", None, None)]
)
@pytest.mark.parametrize("texts", [SUPPORTS[:2], REFUTES[:2]])
def test_a_page_that_reprints_two_origins_does_not_join_them(dates, texts):
    first, second = (site(name, text, published=day) for name, text, day in zip("ab", texts, dates, strict=False))
    assert origins(first, second, site("c", " ".join(texts), published=dates[2])) == {"a.example", "b.example"}


def test_a_page_that_copies_one_objection_and_credits_another_does_not_silence_either():
    both = site("c", f"{REFUTES[0]} That is according to the Post.")
    assert (
        label(site("port", SUPPORTS[0], primary=True), site("a", REFUTES[0]), site("post", REFUTES[1]), both)
        == "disputed"
    )


def test_different_cuts_of_one_story_are_still_one_origin():
    story = site("times", " ".join(SUPPORTS[:2]), published="2026-03-01")
    cuts = [site(name, text, published="2026-03-02") for name, text in zip("ab", SUPPORTS, strict=False)]
    assert (
        origins(story, *cuts) == origins(story, post("ana", SUPPORTS[0]), post("bo", SUPPORTS[1])) == {"times.example"}
    )


def test_copies_rank_as_their_best_member_but_two_trusted_copies_are_one_origin():
    copies = [site(name, SUPPORTS[0]) for name in ("valley", "times", "post")]
    assert label(*copies, trusted=TRUSTED) == "unverified"
    assert label(*copies, post("ana", SUPPORTS[2]), trusted=TRUSTED) == "established"


def test_one_trusted_outlet_that_reprints_two_origins_is_not_two():
    originals = [site(name, text, published="2026-03-01") for name, text in zip("ab", SUPPORTS, strict=False)]
    reprints = [site("times", text, str(n), published="2026-03-02") for n, text in enumerate(SUPPORTS[:2])]
    assert label(*originals, *reprints, trusted=TRUSTED) == "attributed"


def test_a_reprinted_press_release_is_still_only_the_claimants_word():
    release, reprint = site("drivers", SUPPORTS[0]), site("times", SUPPORTS[0])
    assert (
        label(release, reprint, post("ana", SUPPORTS[2]), claimant=("drivers.example",), trusted=TRUSTED)
        == "attributed"
    )


def test_a_site_that_copies_a_post_adds_no_channel():
    posts = [post("ana", SUPPORTS[2], published="2026-03-01T10:00:00Z"), post("bo", SUPPORTS[3])]
    assert label(*posts, site("scraper", SUPPORTS[2], published="2026-03-01T11:00:00Z")) == "attributed"
    assert label(*posts, site("scraper", SUPPORTS[2])) == "attributed"


@pytest.mark.parametrize("dressing", ["?smid=tw-share", "/index.html", "-other"])
def test_a_post_that_links_to_the_publisher_adds_no_channel(dressing):
    shared = post("ana", SUPPORTS[2], links=[f"https://spoof.example/story{dressing}"])
    assert label(site("spoof", SUPPORTS[0]), shared) == "unverified"


@pytest.mark.parametrize(
    ("first", "second", "credits"),
    [
        ("wsj.com", "theguardian.com", ("", " It was first reported by the Wall Street Journal.")),
        ("bbc.com", "bbc.co.uk", ("", "")),
        ("a.example", "b.example", (" That is according to Reuters.",) * 2),
    ],
)
def test_two_trusted_domains_with_one_source_between_them_are_one_origin(first, second, credits):
    hosts = first, second
    both = [read(Document(text=SUPPORTS[n] + credits[n], url=f"https://www.{hosts[n]}/a")) for n in (0, 1)]
    assert label(*both, trusted=hosts) == "unverified"
