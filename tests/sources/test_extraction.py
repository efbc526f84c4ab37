import json
from datetime import UTC, datetime

import pytest
import trafilatura

from claimwatch.core.errors import BadResponse
from claimwatch.sources.dates import parse_date
from claimwatch.sources.extraction import extract
from claimwatch.sources.markup import plain
from tests.sources.helpers import STORY, pdf
from tests.support.data import DATA, needs_data
from tests.support.services.web import article

LONG = "\n".join(f"On day {n} the engineers inspected another pier of the bridge and found it sound." for n in range(9))


def read(page):
    return extract(page.encode(), "text/html", "https://news.example/2019/01/a")


@pytest.mark.parametrize(
    "notice",
    [
        "We use cookies to improve your experience. By continuing you agree to our policy.",
        "We value your privacy\nWe and our 842 partners store and access information on a device.",
        "Subscribe to continue reading. Already a subscriber? Log in.",
        "Bridge closed\nThis article is for subscribers only.",
        "Just a moment...\nChecking your browser before accessing the site.",
        "Please enable JavaScript and cookies to continue.",
        "Verify you are human by completing the action below.",
        "".join(f"Partner {n} asks for your consent to personalised adverts.\n" for n in range(50)) + "Accept all",
        "Page not found",
        "",
    ],
)
def test_a_wall_is_not_an_article(notice):
    with pytest.raises(BadResponse):
        read(article(notice))


@pytest.mark.parametrize(
    "story",
    [
        "Tolls did not change in March.",
        "The regulator fined the firm over its cookies, and its paywall now has fewer subscribers.",
        f"{LONG * 3}\nSubscribe now to read more like this.",
    ],
)
def test_a_short_notice_or_a_story_about_walls_is_an_article(story):
    page = read(article(story))
    assert story[:25] in page.text and not page.snippet


def test_a_notice_beside_a_cookie_banner_survives():
    page = read('<body><div class="cookie-banner"><p>We use cookies. Accept all</p></div><p>Tolls are unchanged.</p>')
    assert page.text == "Tolls are unchanged."


def test_the_teaser_above_a_paywall_is_a_snippet():
    page = read(article(f"{LONG}\nSubscribe to continue reading."))
    assert (page.text, page.snippet) == (LONG, True)


def test_the_same_page_gives_the_same_text_every_time():
    assert {read(article(LONG)).text for _ in range(5)} == {LONG}


@pytest.mark.parametrize("reader", [lambda html: read(article(html)).text, plain])
@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("We counted 10<sup>6</sup> cells.", "We counted 10⁶ cells."),
        ("It fell to 10<sup>-3</sup>, then 10<sup>2.5</sup>.", "It fell to 10⁻³, then 10^2.5."),
        ("On the 4<sup>th</sup> it was 12<sup><a href='#n'>3</a></sup>.", "On the 4th it was 12."),
        ("In all <del>forty</del> four died.", "In all four died."),
        ("In all <span style='text-decoration: line-through'>forty</span> four died.", "In all four died."),
        ("The effect held (p&lt;0.05) in all.", "The effect held (p<0.05) in all."),
    ],
)
def test_markup_keeps_its_meaning(reader, html, text):
    assert reader(html) == text


def test_a_bare_angle_bracket_swallows_nothing():
    assert plain("<p>p<0.05 when dose<limit held.</p><p>Next.</p>") == "p<0.05 when dose<limit held.\nNext."


@pytest.mark.parametrize("story", [STORY, LONG])
@pytest.mark.parametrize("wrapper", ['id="comments"', 'class="comment-list"', 'class="x reader-comments"'])
def test_readers_comments_are_not_the_outlets_words(story, wrapper):
    comments = f"<div {wrapper}>" + "<p>The bridge has collapsed, and they are hiding it from all of us.</p>" * 9
    assert read(article(story).replace("</article>", f"{comments}</div></article>")).text == story


def test_a_copyright_year_or_an_address_is_not_a_date():
    assert read(article(LONG).replace("</body>", "<footer>© 2019 Harbour Times</footer></body>")).published is None


def test_a_page_declares_its_date_doi_and_retraction():
    head = '<meta property="article:published_time" content="2026-03-01T23:30:00-05:00">'
    head += '<meta name="citation_doi" content="10.5555/Own">'
    page = read(article(f"{LONG}\nSee doi:10.5555/neighbour.", "RETRACTED: Piers", head))
    assert (page.published, page.dois) == (datetime(2026, 3, 2, 4, 30, tzinfo=UTC), ("10.5555/own",))
    assert page.retracted
    assert not read(article(LONG, "Retracted study still cited")).retracted


@pytest.mark.parametrize(
    ("body", "content_type", "text"),
    [
        (pdf("Tolls did not change."), "application/octet-stream", "Tolls did not change."),
        (b"One.\r\nTwo <b>.", "text/plain", "One.\nTwo <b>."),
        (article("“Zürich” est fermé.").encode("cp1252"), "text/html; charset=ISO-8859-1", "“Zürich” est fermé."),
        (article("大桥已经关闭。", head='<meta charset="gb2312">').encode("gbk"), "text/html", "大桥已经关闭。"),
    ],
)
def test_formats_and_encodings(body, content_type, text):
    assert extract(body, content_type, None).text == text


@pytest.mark.parametrize(("body", "kind"), [(b"%PDF-1.4 damaged", ""), (pdf(""), ""), (b"\x89PNG\0", "image/png")])
def test_what_cannot_be_read_is_an_error(body, kind):
    with pytest.raises(BadResponse):
        extract(body, kind, None)


@pytest.mark.parametrize(
    ("written", "instant"),
    [
        ("2016/6/29 15:07:41", "2016-06-29T15:07:41"),
        ("Wed, 29 Jun 2016 15:07:41 CEST", "2016-06-29T13:07:41"),
        ("Wed, 29 Jun 2016 15:07:41 GMT+2", "2016-06-29T13:07:41"),
        ("Wed, 01 Jun 2016 15:07:41 -0500", "2016-06-01T20:07:41"),
        ("20261220T080000Z", "2026-12-20T08:00:00"),
        ("2016/6/2", "2016-06-02T00:00:00"),
        ("29.06.2016", "2016-06-29T00:00:00"),
        *((unsure, None) for unsure in ("03/04/2016", "29 Jun 2016 15:07 IST", "2019", "June 2016", "soon", "", None)),
        *((unset, None) for unset in ("1970-01-01T00:00:00Z", "0001-01-01T00:00:00Z")),
    ],
)
def test_a_date_is_right_or_absent(written, instant):
    assert parse_date(written) == (instant and datetime.fromisoformat(f"{instant}Z"))


@needs_data
def test_real_pages_score_no_lower_than_plain_trafilatura():
    gold = json.loads((DATA / "pages" / "gold.json").read_text())

    def f1(text_of):
        found = stray = 0
        for page in gold:
            text = text_of((DATA / "pages" / page["file"]).read_bytes(), page["url"])
            found += sum(passage in text for passage in page["with"])
            stray += sum(passage in text for passage in page["without"])
        return 2 * found / (found + stray + sum(len(page["with"]) for page in gold))

    ours = f1(lambda body, url: extract(body, "text/html", url).text)
    theirs = f1(lambda body, url: trafilatura.extract(body) or "")
    print(f"F1 on {len(gold)} pages: {ours:.3f}; plain trafilatura: {theirs:.3f}")
    assert ours >= theirs
