import json
from pathlib import Path

import pytest

from claimwatch.core.documents import Document, Mark
from claimwatch.core.verdict import decide
from claimwatch.pipeline.checking import docket_for
from claimwatch.settings.cases import parse_case
from tests.core.exhibits import REFUTES, REPORTS, SUPPORTS, label, post, read, site, verdict, why

# Invented and model-labelled: one case for each rule of origins and the gate.
CASES = [json.loads(line) for line in Path(__file__).with_name("gate_cases.jsonl").read_text().splitlines()]
WIRE = Mark(stance="supports", quote="The Elwick bridge was closed to traffic on Monday.")
TRUSTED = ("times.example", "post.example")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_each_rule_with_a_faultless_reader(case):
    docket = docket_for(parse_case(case))
    exhibits = [read(d, WIRE) if WIRE.quote in d.text else read(d) for d in docket.given]
    assert decide(docket.claim, exhibits).label == case["expect"]


@pytest.mark.parametrize("weakness", ["snippet", "supplied"])
def test_snippets_and_supplied_text_establish_nothing(weakness):
    weak = site("port", SUPPORTS[0], primary=True, **{weakness: True})
    assert label(weak) == "unverified"
    assert label(weak, post("ana", SUPPORTS[2])) == "attributed"
    assert label(weak, post("ana", SUPPORTS[2], links=[weak.document.url]), post("bo", SUPPORTS[3])) == "attributed"


def test_a_record_that_mostly_relays_does_not_establish():
    both = [site("times", SUPPORTS[0]), post("ana", SUPPORTS[2]), site("a", REPORTS[0])]
    assert label(*both) == "established"
    assert label(*both, site("b", REPORTS[1])) == "attributed"


def test_two_unlisted_sites_or_one_trusted_unseat_strong_support():
    port = site("port", SUPPORTS[0], primary=True)
    assert label(port, site("a", REFUTES[0]), site("b", REFUTES[1])) == "disputed"
    assert label(port, site("times", REFUTES[0]), trusted=TRUSTED) == "disputed"


def test_an_interested_party_has_no_rank():
    ruled = verdict(site("port", SUPPORTS[0], primary=True), interested=("port.example",))
    assert (ruled.label, ruled.evidence[0].primary, ruled.evidence[0].interested) == ("unverified", False, True)


def test_a_watchlist_can_demand_more():
    port = site("port", SUPPORTS[0], primary=True)
    held = verdict(port, min_record_origins=2, required_sources=("changelog",))
    assert (held.label, held.rule) == ("unverified", "promotion_withheld")
    assert "requires support from changelog and two independent record origins" in held.reason
    assert label(port, site("a", SUPPORTS[1]), min_record_origins=2, required_sources=("press",)) == "established"


def test_ignored_and_later_documents_are_as_if_never_collected():
    ruled = verdict(site("junk", SUPPORTS[0]), site("a", SUPPORTS[1], published="2026-03-21"), ignore=("junk.example",))
    assert (ruled.label, why(ruled)) == ("unverifiable", ["ignored", "published_later"])


def test_the_night_ends_in_the_watchlists_time_zone():
    late = site("a", SUPPORTS[0], published="2026-03-21T03:00:00Z")
    assert label(late, timezone="America/New_York") == "unverified"
    assert label(late) == "unverifiable"
    assert label(site("a", SUPPORTS[0], published="2026-03-21"), timezone="America/New_York") == "unverifiable"


def test_a_later_report_or_snippet_replaces_nothing():
    denial = site("a", REFUTES[0], published="2026-03-01")
    assert label(denial, site("a", REPORTS[0], "later", published="2026-03-05")) == "contradicted"
    assert label(denial, site("a", SUPPORTS[0], "later", published="2026-03-05", snippet=True)) == "disputed"
    assert label(denial, site("a", SUPPORTS[0], "later", published="2026-03-05")) == "unverified"


def test_a_correction_takes_the_copies_of_the_mistake_with_it():
    ruled = verdict(
        site("a", SUPPORTS[0], published="2026-03-01"),
        site("b", SUPPORTS[0], published="2026-03-02"),
        site("a", REFUTES[0], "correction", published="2026-03-05"),
    )
    assert (ruled.label, why(ruled)) == ("contradicted", ["superseded", "superseded"])


def test_a_retraction_reaches_the_preprint_and_the_posts_that_cite_it():
    paper = site("journal", SUPPORTS[0], dois=["10.5555/a", "10.1101/2026.1"], retracted=True)
    preprint = read(Document(text=SUPPORTS[1], url="https://www.medrxiv.org/content/10.1101/2026.1v2.full"))
    ruled = verdict(paper, preprint, post("ana", SUPPORTS[2], links=["https://doi.org/10.5555/a"]))
    assert (ruled.label, why(ruled)) == ("unsupported", ["relies_on_retracted", "retracted", "retracted"])


def test_an_erratum_is_kept_and_marked():
    assert verdict(site("journal", SUPPORTS[0], notices=["erratum"])).evidence[0].notices == ("erratum",)


def test_old_support_expires_and_undated_support_does_not():
    ruled = verdict(
        site("port", SUPPORTS[0], primary=True, published="2026-03-01"), site("a", SUPPORTS[1]), max_age_days=7
    )
    assert (ruled.label, why(ruled)) == ("unverified", ["expired"])


def test_expiry_alone_never_promotes_but_later_evidence_does():
    denial = site("times", REFUTES[0], published="2026-03-01")
    port = site("port", SUPPORTS[0], primary=True, published="2026-03-06")
    policy = {"trusted": TRUSTED, "max_age_days": 7}
    assert [label(denial, port, day=day, **policy) for day in (7, 10)] == ["disputed", "disputed"]
    again = site("port", SUPPORTS[1], "again", primary=True, published="2026-03-10")
    assert label(denial, port, again, day=10, **policy) == "established"


def test_a_document_that_takes_a_side_is_not_also_counted_as_relaying():
    debunk = Document(text=f"{REPORTS[0]} {REFUTES[0]}", url="https://a.example/x")
    ruled = verdict(read(debunk, Mark(stance="reports", quote=REPORTS[0]), Mark(stance="refutes", quote=REFUTES[0])))
    assert [evidence.stance for evidence in ruled.evidence] == ["refutes"]


def test_a_publisher_that_repeats_itself_has_spoken_again():
    texts = [REFUTES[0], SUPPORTS[0], REFUTES[0]]
    notices = [site("port", text, str(n), primary=True, published=f"2026-03-0{n}") for n, text in enumerate(texts, 1)]
    assert label(*notices, site("a", SUPPORTS[1]), post("ana", SUPPORTS[2])) == "contradicted"
    bulletins = [site("port", SUPPORTS[0], day, primary=True, published=f"2026-03-{day}") for day in ("01", "19")]
    assert label(*bulletins, max_age_days=5) == "established"


def test_an_agencys_new_story_outlives_its_old_one_but_a_late_copy_does_not():
    old = site("a", f"ELWICK (Reuters) - {SUPPORTS[0]}", published="2026-03-01")
    new = site("b", f"ELWICK (Reuters) - {SUPPORTS[1]}", published="2026-03-19")
    assert label(old, new, max_age_days=5) == "unverified"
    assert label(old, site("c", SUPPORTS[0], published="2026-03-19"), max_age_days=5) == "unsupported"


def test_a_primary_confirmation_outlives_the_story_that_it_mentions():
    story, retreat = (
        site("times", SUPPORTS[0], published="2026-03-01"),
        site("times", REFUTES[0], "b", published="2026-03-03"),
    )
    port = site("port", f"{SUPPORTS[1]} It was first reported by the Times.", primary=True, published="2026-03-02")
    assert label(story, port, retreat) == "established"


def test_a_retracted_copy_does_not_take_the_original_with_it():
    copy = site("blog", SUPPORTS[0], retracted=True, published="2026-03-02")
    assert label(site("a", SUPPORTS[0], published="2026-03-01"), copy) == "unverified"


def test_a_retraction_in_one_source_counts_for_the_same_page_in_another():
    assert label(site("a", SUPPORTS[0], id="1"), site("a", SUPPORTS[1], id="2", retracted=True)) == "unsupported"
