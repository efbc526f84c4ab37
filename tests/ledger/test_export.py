import csv
import io
import json

import pytest

from claimwatch.evaluation.gold import load_labelled
from claimwatch.report.export.plain import cell
from tests.ledger.records import NOTICE, review, two_nights
from tests.support.desk import BRIDGE, article, lines


@pytest.fixture
def exported(command):
    def export(*arguments):
        status, printed = command("export", "--format", *arguments)
        assert status == 0
        return printed

    return export


def test_json_and_csv_hold_every_ruling(newsroom, database, command, exported):
    assert json.loads(exported("json")) == []
    _, second = two_nights(newsroom)
    review(database, second.serial, "override", label="disputed", reason='=HYPERLINK("https://a.example")')
    old, new = json.loads(exported("json", "--watchlist", "harbour"))
    assert (old["label"], old["latest"], old["reviews"]) == ("unverified", False, [])
    assert (new["evidence"][0]["quote"], new["latest"], new["reviews"][0]["label"]) == (NOTICE, True, "disputed")

    old, new = csv.DictReader(io.StringIO(exported("csv")))
    assert (old["latest"], new["changed_from"], new["supporting_origins"]) == ("no", "unverified", "2")
    assert (new["quote"], new["review_reason"]) == (NOTICE, '\'=HYPERLINK("https://a.example")')
    exported("csv", "--output", file := newsroom.folder / "rulings.csv")
    assert file.read_bytes() == b"\xef\xbb\xbf" + exported("csv").encode()

    assert command("export", "--watchlist", "harbor", "--output", file) == (2, "")
    assert file.stat().st_size
    assert command("export", "--output", newsroom.folder / "no/such.json") == (2, "")


@pytest.mark.parametrize(
    ("value", "written"),
    [
        *((f"{sign}1+1", f"'{sign}1+1") for sign in "=+-@＝"),
        ("\t\r\n =1", "'=1"),
        ('"=1', "'\"=1"),
        ("tolls;=1", "tolls;'=1"),
        ("one\n=1", "one =1"),
        ("2 + 2 = 4; 大桥", "2 + 2 = 4; 大桥"),
        (0.5, "0.5"),
        (None, ""),
    ],
)
def test_no_cell_is_a_formula(value, written):
    assert cell(value) == written


def test_a_claimreview_says_what_the_digest_would(newsroom, database, exported):
    def rating():
        (node,) = json.loads(exported("claimreview"))["@graph"]
        assert (node["claimReviewed"], node["url"]) == (BRIDGE, "http://127.0.0.1:8420/rulings/2")
        assert node["citation"][0]["text"] == NOTICE
        return node["reviewRating"]["alternateName"], node["reviewRating"].get("ratingValue")

    newsroom.watchlist["sign_off"] = True
    _, second = two_nights(newsroom)
    assert rating() == ("Awaiting sign-off", None)
    review(database, second.serial)
    assert rating() == ("Established", 5)
    review(database, second.serial, "override", label="contradicted", reason="</script> It is open.")
    assert rating() == ("Contradicted", 1)
    assert "<" not in exported("claimreview")


def test_provenance_leads_from_a_review_to_the_publisher(newsroom, database, exported):
    review(database, two_nights(newsroom)[1].serial)
    nodes = {node["@id"]: node for node in json.loads(exported("prov"))["@graph"]}
    ruling = nodes[nodes["cw:review:1"]["wasDerivedFrom"]]
    quote = nodes[ruling["cw:supports"][0]]
    document = nodes[quote["wasQuotedFrom"]]
    assert (quote["value"], nodes[document["wasAttributedTo"]]["name"]) == (NOTICE, "port.example")
    assert nodes[ruling["wasRevisionOf"]]["value"] == "unverified"
    assert nodes[ruling["wasGeneratedBy"]]["@type"] == "prov:Activity"


def test_reviews_become_cases_that_are_ruled_as_they_were(newsroom, database, command, exported, caplog):
    newsroom.watchlist |= {"timezone": "America/Los_Angeles", "max_age": 30}
    _, second = two_nights(newsroom)
    review(database, second.serial)
    review(database, newsroom.rule(3).serial)
    newsroom.press += [
        article("post", "The Elwick bridge is not closed to traffic.", published="2026-03-04T23:00:00-08:00"),
        article("old", "The Elwick bridge is not closed to traffic, happily.", published="2025-01-01"),
    ]
    _, struck = review(database, newsroom.rule(4).serial, "strike", reason="A draft.", document="press:port")
    review(database, struck.serial, "override", label="unverified", reason="Nobody knows.")

    exported("cases", "--output", file := newsroom.folder / "cases.jsonl")
    labelled = [(case.id, gold.verdict, gold.truth) for case, gold in load_labelled(file)]
    assert labelled == [("harbour/bridge#3", "supported", True), ("harbour/bridge#5", "supported", None)]
    status, printed = command("check", "--cases", file, "--json")
    assert (status, [ruling["reason"] for ruling in lines(printed)]) == (0, [second.reason, struck.reason])

    command("erase", "press:post")
    assert [case["id"] for case in lines(exported("cases"))] == ["harbour/bridge#3"]
    assert "ruling 5 makes no case" in caplog.text
