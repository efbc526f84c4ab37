from dataclasses import replace

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from claimwatch.core.claims import Policy
from claimwatch.core.errors import StoreError
from claimwatch.core.types import Label, Usage
from claimwatch.report import digest, render
from claimwatch.report.edition import Edition, Section
from claimwatch.report.files import write_reports
from claimwatch.report.markup import escape_markdown
from claimwatch.report.page import Page
from tests.report.desk import busy_night, changed, check, edition, left_out, night, quote, review, ruling

CLAIM = "The Elwick bridge is closed."
AWKWARD = "p<0.05 <title> [x](javascript:1) a|b *c* _d_ `e` ![i](https://i.example) &amp; <!-- ~~f~~ \\"
commonmark = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def visible(html):
    return " ".join(lxml.html.document_fromstring(html).body.text_content().split())


def pages(edition):
    return [render.html(edition), commonmark.render(render.markdown(edition)), digest.bodies(Page(edition))[1]]


def every_form(edition):
    return [*map(visible, pages(edition)), digest.bodies(Page(edition))[0]]


def says(edition, *phrases):
    for form in every_form(edition):
        for phrase in phrases:
            assert phrase in form


@pytest.mark.parametrize("label", [label for label in Label if label is not Label.ESTABLISHED])
def test_only_an_established_claim_is_ever_bare(label):
    fallen = edition(ruling(label, change=changed("established")))
    for form in [*every_form(fallen), Page(fallen).subject]:
        assert form.count(CLAIM) == form.count(f"“{CLAIM}”") > 0
        assert label.value in form.lower().partition(CLAIM)[0]
    assert render.plain(ruling()).startswith(f"Established: {CLAIM} (port.example)")


def test_a_subject_never_cuts_a_claim_short():
    long = ruling(claim="The bridge " + "really " * 30 + "is not closed.", change=changed("unverified"))
    assert Page(edition(long)).subject == "harbour, 1 Apr: 1 change"


def test_stale_pending_and_failed_claims_are_not_findings():
    troubled = edition(
        ruling(stale=True, error="the model timed out"),
        ruling(None, 2, "b", "B is so.", pending=True),
        ruling(None, 2, "c", "C is so.", error="the model timed out"),
        on=2,
    )
    says(troubled, f"“{CLAIM}”", "stale; last ruling, 1 Apr 2026: established", "Not rechecked", "Pending", "Not ruled")
    says(troubled, "Nothing was ruled", "3 not checked", "2 claims could not be checked", "the model timed out")
    assert "incomplete" in Page(troubled).subject


def test_an_outage_and_an_empty_search_never_read_alike():
    empty = edition(ruling(sources_checked=(check(),), thin=("posts",)))
    down = edition(
        ruling(on=7, sources_checked=(check(status="unreachable", detail="HTTP 503"),)),
        on=7,
        failing_since={"posts": night(1)},
    )
    says(empty, "posts searched, nothing found", "Every source answered")
    says(down, "Could not search posts", "HTTP 503", "Failing since 1 Apr 2026 (7 nights)")
    assert not any("nothing" in form.split("What the labels mean")[0] for form in every_form(down))
    assert not any("ould not" in form for form in every_form(empty))
    assert Page(empty).subject == "harbour, 1 Apr: no change"
    assert Page(down).subject == "harbour, 7 Apr: incomplete: posts not searched"
    assert all("“elwick bridge”" in form for report in (empty, down) for form in every_form(report)[:2])


def test_an_outage_shows_even_when_no_claim_could_be_ruled():
    says(edition(ruling(stale=True, sources_checked=(check(status="auth_failed"),))), "Could not search posts")


def test_a_topic_that_could_not_be_searched_does_not_look_quiet():
    section = Section("harbour", topics=("Repairs",), topic_checks={"Repairs": (check(status="unreachable"),)})
    says(Edition("run", night(1), (section,)), "the search was incomplete", "Could not search posts")


def test_fifty_thin_claims_are_each_flagged_and_summed_up_once():
    fifty = edition(*(ruling(id=str(n), sources_checked=(check(),), first=True) for n in range(50)))
    for form in every_form(fifty):
        assert form.count("posts searched, nothing found") == 50
        assert form.count("found nothing in posts, for all 50 claims") == 1


def test_the_full_report_gives_the_standing_of_each_quote():
    for form in every_form(busy_night())[:2]:
        for phrase in (
            "(port.example and harbourtimes.example; objection from x.com/gull)",
            "Repeated by coastpost.example (wire copy); counted once.",
            "(cables.example denies; supported by papers.example [preprint])",
            "x.com/drivers says",
            "1 record source and 1 account",
            "For: 1 Apr 2026. Against: undated.",
            "preprint, not peer reviewed",
            "snippet only",
            "Retracted: journal.example",
            "Read by local. Chance that it is true, on this evidence alone: 62%, uncalibrated.",
            "cost unpriced",
            "Divers were called.",
            "Topic: Dredging No assertion to report.",
        ):
            assert phrase in form


def test_an_objection_is_not_folded_away_behind_much_support():
    evidence = (*(quote(f"paper{n}.example") for n in range(9)), quote("x.com/gull", "It is open.", "refutes"))
    page = lxml.html.fromstring(render.html(edition(ruling(evidence=evidence))))
    assert page.xpath("//article/blockquote[contains(., 'It is open.')]")


def test_each_reader_is_named_when_there_are_several():
    text = render.plain(ruling(evidence=(quote("a.example"), quote("b.example", read_by="gemini:flash"))))
    assert "read by local" in text
    assert "read by gemini:flash" in text


def test_confidence_leads_with_its_range():
    text = render.plain(ruling("unverified", confidence=0.999, interval=(0.36, 1.0), calibrated=True))
    assert text.endswith("Chance that it is true, on this evidence alone: 36% to over 99% (best guess over 99%).")


def test_a_name_that_the_model_invented_is_not_printed():
    assert "made-up.example" not in render.plain(ruling(excluded=(left_out("made-up.example", "unknown_document"),)))


def test_a_watchlists_own_wording_is_used_throughout():
    policy = Policy(wording={"unverified": "reported by one customer", "contradicted": "denied by the changelog"})
    worded = edition(ruling("contradicted", policy=policy, change=changed("unverified")))
    says(worded, "Was reported by one customer, now", "1 denied by the changelog")
    assert "now denied by the changelog" in Page(worded).subject


@pytest.mark.parametrize(
    ("sign_off", "note", "opening"),
    [
        (True, None, "Awaiting sign-off: “"),
        (True, review(), "Established: The"),
        (True, review(reopened=True), "Awaiting sign-off: “"),
        (False, review("override", "disputed"), "Disputed: “"),
        (False, review("override", "disputed", reopened=True), "Disputed: “"),
    ],
)
def test_review_decides_what_prints_as_fact(sign_off, note, opening):
    text = render.plain(ruling(policy=Policy(sign_off=sign_off)), note)
    assert text.startswith(opening)
    assert ("night editor, 2 Apr 2026: Rang the port." in text) == (note is not None)


def test_a_reviewer_cannot_make_a_fact():
    text = render.plain(ruling("unverified"), review("override", "established"))
    assert text.startswith("Unverified: “")
    assert "Overridden to established by night editor" in text


def test_gap_problems_and_links_to_review():
    late = edition(
        ruling(on=5, serial=12),
        on=5,
        missed_nights=3,
        last_night=night(1),
        problems=("tolls.yaml: line 3 is not YAML",),
        review_url="http://127.0.0.1:8420",
        usage=Usage(model_calls=1, usd=0.0004),
    )
    says(late, "3 scheduled sweeps did not run", "since 1 Apr 2026", "line 3 is not YAML", "under $0.01")
    assert all('href="http://127.0.0.1:8420/rulings/12"' in page for page in pages(late))


def test_collected_text_stays_text():
    evidence = (quote(AWKWARD, AWKWARD, title=AWKWARD, url='https://a.example/a_(b) c"><b>'),)
    checks = (check(AWKWARD, "bad_response", detail=AWKWARD, queries=(AWKWARD,)),)
    awkward = ruling(
        claim=f"{AWKWARD}\n\n# Heading", evidence=evidence, sources_checked=checks, first=True, topic=AWKWARD
    )
    section = Section(AWKWARD, rulings=(awkward,), retired=(AWKWARD,))
    for html in pages(Edition("run", night(1), (section,), problems=(AWKWARD,))):
        body = lxml.html.document_fromstring(html).body
        assert f"“{AWKWARD}”" in visible(html)
        assert f"{AWKWARD} # Heading" in visible(html)
        assert "Made by claimwatch" in visible(html)
        assert not body.xpath("//img | //code | //em | //s | //table | //body//title")
        assert set(body.xpath("//a/@href")) == {"https://a.example/a_%28b%29%20c%22%3E%3Cb%3E"}


@given(st.text("ab1 _*`[]()<>!&#;~|\\@/:.-", max_size=25))
def test_escaped_markdown_reads_back_as_written(text):
    tokens = commonmark.parseInline(f"“{escape_markdown(text)}”")[0].children
    assert [(token.type, token.content) for token in tokens] == [("text", f"“{text}”")]


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", "file:///etc/hosts", "data:text/html,x", "//a.example", "http://["]
)
def test_only_web_addresses_become_links(url):
    assert not any("href" in page for page in pages(edition(ruling(evidence=(quote("a", url=url),), first=True))))


def test_the_terminal_gets_no_control_characters():
    text = render.plain(ruling(claim="a\x1b[2Jb\r\nc\x9b\u202e", evidence=(quote("a.example", "d\x07\x08e"),)))
    assert all(line.isprintable() for line in text.split("\n"))
    assert "b c" in text


def test_reports_are_written_side_by_side_under_safe_names(tmp_path):
    odd = Edition("../run", night(1), (Section("../../Harbour: désk", rulings=(ruling(),)),))
    path = write_reports(odd, tmp_path / "reports")
    assert path.name.startswith("2026-04-01-harbour-d")
    assert sorted((tmp_path / "reports").iterdir()) == [path, path.with_suffix(".md")]
    assert CLAIM in path.with_suffix(".md").read_text()
    assert write_reports(replace(odd, run="another"), tmp_path / "reports") != path


def test_a_report_that_cannot_be_written_says_so(tmp_path):
    (tmp_path / "reports").write_text("a file")
    with pytest.raises(StoreError, match="cannot write the report"):
        write_reports(edition(), tmp_path / "reports")
