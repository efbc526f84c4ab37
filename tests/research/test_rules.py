"""What stands in for the roles when there is no language model."""

import pytest

from claimwatch.core.documents import Document
from claimwatch.research.selection import _findings
from tests.research.library import CLAIM, page

ABSTRACT = (
    "BACKGROUND Quinceol is a cheap drug for gout. METHODS Patients with gout were randomly assigned to quinceol. "
    "RESULTS Quinceol cut attacks of gout by 30%. CONCLUSIONS {} FUNDING Quinceol Gout Trust of Elwick and its friends."
)


@pytest.mark.parametrize(
    ("conclusion", "selected"),
    [
        ("Furthermore, quinceol prevents attacks of gout.", ["Quinceol prevents attacks of gout."]),
        ("More trials of quinceol in gout are needed.", ["Quinceol cut attacks of gout by 30%."]),
        ("Medlar juice prevents attacks of gout.", ["Quinceol cut attacks of gout by 30%."]),
    ],
)
def test_an_abstract_offers_its_conclusion_on_the_topic_or_else_its_result(conclusion, selected):
    assert _findings(Document(text=ABSTRACT.format(conclusion)), "quinceol gout", 0.75) == selected


@pytest.mark.parametrize(
    ("remark", "rebutted"), [("The figures are provisional.", True), ("The survey was not underpowered.", False)]
)
def test_a_weakness_that_a_source_admits_rebuts_it(library, server, remark, rebutted):
    library.stock(page("times", f"{CLAIM} {remark}"))
    server.always["rebuttals"] = "not JSON"
    assert [each["quote"] for each in library.deep().conclusion.debate()["rebuttals"]] == [remark] * rebutted
