"""The manual's watchlists that are not YAML say what the page says they do."""

import re

import pytest

from claimwatch.settings.load import load_watchlist
from tests.support.data import ROOT


@pytest.mark.parametrize(
    ("language", "name", "recipients"),
    [("csv", "harbour.csv", ("a@example.org", "b@example.org")), ("text", "harbour.txt", ("expert@example.org",))],
)
def test_the_example_holds_two_claims_a_topic_and_its_recipients(language, name, recipients, tmp_path):
    page = (ROOT / "docs/watchlists.md").read_text(encoding="utf-8")
    (block,) = re.findall(rf"^```{language}\n(.*?)^```", page, re.M | re.S)
    (tmp_path / name).write_text(block, encoding="utf-8")
    watchlist = load_watchlist(tmp_path / name)
    assert (len(watchlist.claims), len(watchlist.topics), watchlist.recipients) == (2, 1, recipients)
