import json
from datetime import UTC, date, datetime

import pytest

from claimwatch.core.claims import default_id
from claimwatch.core.documents import Document
from claimwatch.core.errors import InputError
from claimwatch.core.types import Channel
from claimwatch.settings.cases import load_cases
from claimwatch.settings.documents import read_documents
from claimwatch.settings.records import read_records

RECORDS = [{"id": 1, "text": " Tolls\u2028doubled.\r\n"}, {"id": "b", "text": "Fares fell."}]
LINES = [json.dumps(record, ensure_ascii=False) for record in RECORDS]


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(LINES),
        "\r\n\r\n".join(f"\ufeff {line}, " for line in LINES),
        "".join(LINES),
        "\n".join(["```jsonl", "// exported", *LINES, "```"]),
        "\n".join(LINES * 2).encode("utf-16"),
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
        "\n".join(LINES).replace('"text"', '"url": NaN, "Text "').replace(": 1,", ": 1.0,"),
    ],
    ids=range(9),
)
def test_every_layout_gives_the_text_unaltered(write, content):
    expected = [Document(id=str(record["id"]), text=record["text"]) for record in RECORDS]
    assert read_documents(write("corpus.jsonl", content)) == (expected, [])


def test_a_corpus_line_cannot_choose_its_channel_or_rank(write):
    record = {"text": "A.", "channel": "stream", "primary": True, "trusted": True, "published": "2 April 2026"}
    record |= {"doi": "https://doi.org/10.1234/AB", "retracted": "Yes", "snippet": "false", "links": "a.example"}
    [document], _ = read_documents(write("corpus.jsonl", json.dumps(record)))
    midnight = datetime(2026, 4, 2, tzinfo=UTC)
    assert document == Document(
        text="A.", published=midnight, dois=("10.1234/ab",), retracted=True, links=("a.example",)
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "cut sho', "unterminated string"),
        ("{“text”: “A.”}", "straight double quotes"),
        ('"A."', "should be a JSON object"),
        ('{"body": "A."}', "text: is required"),
        ('{"text": " "}', "text: is empty"),
        ('{"text": "A.", "text": "B."}', "'text' is given twice"),
        ('{"text": "A.", "id": 1}', "already names the document on line 1"),
        ('{"text": "A.", "id": 1.10}', "id: should be text"),
        ('{"text": "A.", "published": "01/02/2026"}', "ambiguous"),
        ('{"text": "A.", "retracted": "partly"}', "true or false"),
        ('{"text": "A.", "x": ' + "[" * 200 + "]" * 200 + "}", "nested deeper"),
        ("[" * 100_000, "nested deeper"),
        ('{"id": ' + "9" * 5000 + "}", "100 digits"),
    ],
    ids=lambda value: value[:25],
)
def test_a_bad_line_is_named_and_the_rest_are_kept(write, line, cause):
    documents, [problem] = read_documents(write("corpus.jsonl", f"{LINES[0]}\n\n{line}\n{LINES[1]}"))
    assert [document.id for document in documents] == ["1", "b"]
    assert "corpus.jsonl, line 3: " in problem
    assert cause in problem


def test_cases(write):
    documents = [{"text": "A.", "channel": "Stream"}, {"text": "B.", "primary": True}]
    records = [
        {"id": 7, "claim": "A.", "asOf": "13/04/2026", "trusted": "a.example, b.example", "documents": documents},
        {"id": "none", "claim": "B.", "documents": [], "gold": 0.5},
        {"claim": "C."},
    ]
    path = write("cases.jsonl", "\n".join(map(json.dumps, records)))
    given, empty, searched = load_cases(path)

    assert (given.id, given.as_of, given.policy.trusted) == ("7", date(2026, 4, 13), ("a.example", "b.example"))
    assert given.documents == (
        Document(text="A.", source="case", id="d0", channel=Channel.STREAM),
        Document(text="B.", source="case", id="d1", primary=True),
    )
    assert (empty.documents, searched.documents, searched.id) == ((), None, default_id("C."))
    assert read_records(path) == list(enumerate(records, 1))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "not valid JSON"),
        ('{"id": "b"}', "claim: is required"),
        ('{"id": "a", "claim": "B."}', "the id 'a' already names another claim"),
        ('{"claim": "B.", "as_of": "2026"}', "as_of: '2026' is not a whole date"),
        ('{"claim": "B.", "documents": "B."}', "documents: should be a list"),
        ('{"claim": "B.", "documents": [{"text": "B.", "channel": "tv"}]}', "document 1: channel"),
        ('{"claim": "B.", "documents": [{"text": "B.", "id": "d1"}, {"text": "C."}]}', "document 2: the id 'd1'"),
    ],
)
def test_a_bad_case_stops_the_file(write, line, cause):
    with pytest.raises(InputError, match=f"cases.jsonl, line 2: {cause}"):
        load_cases(write("cases.jsonl", '{"id": "a", "claim": "A."}\n' + line))
