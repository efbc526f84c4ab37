from datetime import date

import pytest

from claimwatch.arbiter.base import GAP
from claimwatch.arbiter.passages import passage_for
from claimwatch.core import particulars
from claimwatch.core.assertions import follow, standalone_sentences
from claimwatch.core.documents import Document
from claimwatch.core.queries import queries_for
from claimwatch.core.quotes import locate
from claimwatch.core.text import sentences, words


@pytest.mark.parametrize(
    ("quote", "text", "found"),
    [
        ('She said "it\'s shut".', "Then… She said “it’s\n shut”. Later", "She said “it’s\n shut”."),
        ('"The bridge is shut"', "The bridge is shut, he said.", "The bridge is shut"),
        ("大桥已关闭", "据报道大桥已关闭了", "大桥已关闭"),
        ("safe", "It is unsafe. Or is it safe?", "safe"),
        ("safe to drink", "It is unsafe to drink.", None),
        ("5 mg is enough", "2.5 mg is enough", None),
        ("The toll is 10", "The toll is 10,000 a year", None),
        ("The bridge can", "The bridge can't reopen", None),
        ("The bridge is shut.", "the bridge is shut.", None),
        ("The bridge ... shut", "The bridge is not shut", None),
        (" . ", "Yes. No.", None),
    ],
)
def test_the_quote_check(quote, text, found):
    span = locate(quote, text)
    assert (span and span.of(text)) == found


def test_sentences_survive_abbreviations_and_wrapped_lines():
    text = 'Dr. Lee of the U.S. Navy took vitamin D. It was 2.5 mg,\ntaken daily. "Enough?" Yes.'
    text += "\nHeading\n大桥关闭。没有车。"
    assert [span.of(text) for span in sentences(text)] == [
        *("Dr. Lee of the U.S. Navy took vitamin D.", "It was 2.5 mg,\ntaken daily.", '"Enough?"', "Yes."),
        *("Heading", "大桥关闭。", "没有车。"),
    ]


def test_accents_match_however_they_are_encoded():
    assert words("Cafe\u0301") == words("CAF\xc9")


def test_a_claim_is_searched_for_against_and_around():
    assert queries_for("The Elwick bridge is closed to traffic.") == [
        ("for", "Elwick bridge closed traffic"),
        ("against", "Elwick bridge closed false denied"),
        ("around", "Elwick bridge closed"),
    ]


@pytest.mark.parametrize("claim", ["Café fermé à Besançon", "大桥已关闭", "Мост закрыт", "पुल बंद है", "IL-6 rose 2.5%"])
def test_queries_keep_every_letter(claim):
    assert queries_for(claim)[0] == ("for", claim)


def test_a_long_page_is_cut_to_what_bears_on_the_claim_with_its_neighbours():
    filler = "Gardeners had a fine week for roses. " * 200
    core = "Posts say the Elwick bridge is closed. That is untrue."
    passages = [
        passage_for("Elwick bridge closed", Document(text=f"{filler}{core} {end}"), 400)
        for end in (filler, filler + "Edited.")
    ]
    assert core in passages[0].text and len(passages[0].text) <= 400
    assert passages[0].key == passages[1].key


def test_an_editors_note_is_shown_although_it_has_none_of_the_claims_words():
    note = "Correction: this notice was published in error."
    text = f"{note} {'Gardeners had a fine week. ' * 200}The Elwick bridge is closed."
    assert note in passage_for("Elwick bridge closed", Document(text=text), 400).text


def test_a_page_without_sentences_is_still_cut_to_size():
    text = "word " * 2000 + "Elwick bridge " + "word " * 2000
    passage = passage_for("Elwick bridge", Document(text=text), 400).text
    assert "Elwick" in passage and len(passage) <= 400 and all(piece in text for piece in passage.split(GAP))


@pytest.mark.parametrize(
    ("one", "other", "differ"),
    [
        ("Repairs will take six weeks.", "The repairs are to last 6 weeks.", False),
        ("The Elwick bridge is closed.", "Elwick's bridge has been shut.", False),
        ("It cost 1,200 pounds.", "It cost 1200 pounds.", False),
        ("Repairs will take six weeks.", "Repairs will take eight weeks.", True),
        ("It cost £5m.", "It cost £5bn.", True),
        ("Give 5 mg daily.", "Give 5 g daily.", True),
        ("It was -5 degrees.", "It was 5 degrees.", True),
        ("Tolls rose from 5 to 10.", "Tolls rose from 10 to 5.", True),
        ("In 2026 tolls rose 5 percent.", "Tolls rose 5% in 2026.", False),
        ("The bridge is safe.", "The bridge is unsafe.", True),
        ("It cost 4 million.", "It cost 4 billion.", True),
        ("The Elwick bridge is closed.", "The Norwick bridge is closed.", True),
        ("Ashby won the contract.", "Corvid won the contract.", True),
        ("The bridge is closed.", "The bridge isn't closed.", True),
        ("The bridge reopens in May.", "The bridge reopens in June.", True),
    ],
)
def test_a_number_a_name_or_a_negation_keeps_assertions_apart(one, other, differ):
    assert particulars.differ(one, other, {"repairs", "tolls"}) is differ


def test_only_sentences_that_stand_alone_become_assertions():
    text = (
        "ELWICK (AP) - The bridge will reopen in May. It will cost a lot of money. Will the ferry keep running? "
        "I hate the new detour so much. We found that aspirin lowers the risk of stroke. Big news."
    )
    assert list(standalone_sentences(text)) == ["The bridge will reopen in May.", "Aspirin lowers the risk of stroke."]


def followed(roll):
    return [assertion.text for assertion in roll if not assertion.retired]


def test_assertions_are_capped_retire_when_dormant_and_return_under_their_id():
    first = follow([], ["A", "B", "C"], date(2026, 3, 1), 2, 6)
    assert followed(first) == ["A", "B"]
    assert followed(follow(first, ["C"], date(2026, 3, 2), 2, 6)) == ["A", "B"]
    assert followed(follow(first, ["C", "A"], date(2026, 3, 4), 2, 6)) == ["A", "C"]
    assert followed(follow(first, [], date(2026, 3, 9), 2, None)) == ["A", "B"]
    later = follow(first, ["A"], date(2026, 3, 9), 2, 6)
    assert followed(later) == ["A"]
    back = follow(later, ["B"], date(2026, 3, 10), 2, 6)
    assert [(a.id, a.first_night, a.retired) for a in back] == [(a.id, date(2026, 3, 1), None) for a in first]
