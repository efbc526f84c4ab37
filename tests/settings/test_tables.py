from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

CLEAN = """\
recipients: [a@example.org, b@example.org]
claims:
  - {id: "007", claim: "Tolls doubled, the café said.", max_age: 30}
  - Fares fell.
topics: [Bridge repairs]
"""
CSV = """\
id,claim,topic,max_age,recipients
007,"Tolls doubled, the café said.",,30,a@example.org; b@example.org
,Fares fell.,,,
,,Bridge repairs,,
"""
ROWS = [
    ["id", "claim", "topic", "max_age", "recipients"],
    ["007", "Tolls doubled, the café said.", None, 30, "a@example.org, b@example.org"],
    [None, "Fares fell."],
    [None, None, "Bridge repairs"],
]


def joined(delimiter):
    return "\n".join(delimiter.join(str(cell or "") for cell in row) for row in ROWS)


def xlsx(edit=lambda sheet: None, **sheets):
    workbook = Workbook()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    edit(sheet)
    workbook.save(saved := BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        ("csv", CSV),
        ("CSV", CSV.replace("\n", "\r\n").encode("cp1252")),
        ("csv", "sep=;\n" + joined(";")),
        ("tsv", joined("\t")),
        ("txt", joined("\t").encode("utf-16")),
        ("csv", "Claims\nWatchlist: harbour desk, April\n,,,\n" + CSV.replace("\n", ",,\n\n")),
        ("csv", CSV.replace("id,claim,topic,max_age", " ID , Claim Text,TOPICS,Max age (days)").replace('",', '" , ')),
        ("csv", CSV + CSV),
        ("csv", CSV.replace(",30,", ",3.00E+01,") + ",,,,\n" * 200_000),
        ("csv", "".join(f"{'notes' if line.startswith('id') else 'seen'},{line}\n" for line in CSV.splitlines())),
        ("csv", "Recipients,a@example.org,b@example.org\n" + CSV.replace("a@example.org; b@example.org", "")),
        ("xlsx", xlsx(Notes=[["Kept by the desk"]], Watch=[["Harbour desk"], [], *([None, *row] for row in ROWS)])),
    ],
    ids=lambda value: value if len(value) < 5 else "",
)
def test_tables_give_what_the_yaml_gives(watchlist, suffix, content):
    assert watchlist(content, suffix) == watchlist(CLEAN)


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        ("txt", "Tolls rose by 1,000, she said.\nRoute #9: closed; for now.\n"),
        ("txt", "# Harbour desk\n\n- Tolls rose by 1,000, she said.\n•  “Route #9: closed; for now.”"),
        ("txt", "Harbour desk\n=====\nClaims:\n1. Tolls rose by 1,000, she said.\n2) Route #9: closed; for now."),
        ("csv", "claim\nTolls rose by 1,000, she said.\nRoute #9: closed; for now."),
        ("csv", '"Tolls rose by 1,000,\nshe said."\nRoute #9: closed; for now.'),
        ("csv", "Tolls rose by 1,000, she said.\nRoute #9: closed; for now."),
        ("xlsx", xlsx(Watch=[["Tolls rose by 1,000, she said."], ["Route #9: closed; for now."]])),
    ],
    ids=lambda value: value if len(value) < 5 else "",
)
def test_one_claim_a_line_keeps_its_punctuation(watchlist, suffix, content):
    claims = watchlist(content, suffix).claims
    assert [claim.text for claim in claims] == ["Tolls rose by 1,000, she said.", "Route #9: closed; for now."]


@pytest.mark.parametrize("text", ["The app drops images, text, and links", "Primary: Smith wins", "1. FC Elwick won."])
def test_a_claim_is_not_mistaken_for_a_header_setting_or_list(watchlist, text):
    assert [claim.text for claim in watchlist(f"Fares fell.\n{text}", "txt").claims] == ["Fares fell.", text]


def test_a_column_of_topics_under_a_title(watchlist):
    assert watchlist("Harbour desk\nTopic\nBridge repairs", "csv") == watchlist("topics: [Bridge repairs]")


def test_a_first_claim_with_a_tail_is_no_title(watchlist):
    assert watchlist("Tolls doubled. 東京\nFares fell.\nIt rained.", "txt").claims[0].text == "Tolls doubled. 東京"


def test_limits_on_text(refusal):
    assert "limit of 100,000 rows" in refusal("A.\n" * 100_001, "txt")
    assert "line 2: longer than the limit" in refusal("claim\n" + "a," * 30_000, "csv")


def test_a_text_file_takes_settings_and_topics(watchlist):
    written = "Recipients: a@example.org\nlabel unverified: one says\nSources: he will resign.\ntopic: Repairs"
    found = watchlist(written, "txt")
    assert (found.recipients, found.labels) == (("a@example.org",), {"unverified": "one says"})
    assert (found.claims[0].text, found.topics[0].text) == ("Sources: he will resign.", "Repairs")


@pytest.mark.parametrize(
    ("suffix", "content", "line", "cause"),
    [
        ("csv", "id,claim\na,Tolls doubled, she said.", 2, "more cells than the header"),
        ("csv", "claim,notes\nTolls doubled, she said.", 2, "run on into the next column"),
        ("csv", "claim,notes\nTolls rose by 1,000 pounds.", 2, "run on into the next column"),
        ("csv", 'id,claim\na,"Tolls doubled.\nb,Fares fell.', 2, "not closed"),
        ("csv", "a,Tolls doubled.\nb,Fares fell.", 1, "no header"),
        ("csv", "a; Tolls doubled.\nb; Fares fell.", 1, "no header"),
        ("csv", "claim,primry\nA.,port.example", 1, "did you mean 'primary'?"),
        ("csv", "claim,Email\nA.,a@example.org", 1, "did you mean 'recipients'?"),
        ("csv", "a,Tolls doubled.\nid,claim\nz,Fares fell.", 1, "above the header on line 2"),
        ("csv", "claim,Claim\nA.,B.", 1, "two columns"),
        ("csv", "claim,primary\nA.,a.example\nB.,b.example", 3, "differs from line 2"),
        ("csv", "claim,topic\nA.,Tolls", 2, "both a claim and a topic"),
        ("csv", 'id,claim\na,"Two\nlines."\nb,', 4, "no claim or topic"),
        ("csv", "id,claim\na,#REF!", 2, "#REF!"),
        ("csv", "Title\n\nclaim,depth\nA.,\nB.,deeep", 5, "'standard' or 'deep'"),
        ("txt", "Harbour desk\n\nTolls doubled.", 1, "title or a claim"),
        ("txt", "The harbour desk in April\nTolls doubled.\nFares fell.", 1, "title or a claim"),
        ("txt", "claims:\n- {id: a, claim: Tolls doubled.}", 2, "name the file .yaml"),
        ("txt", "Tolls doubled.\n#Elwick is closed.", 2, "comment or a hashtag"),
        ("xlsx", xlsx(Watch=[["claim"], [], ['="A"&"B"']]), 3, "never calculated"),
        ("xlsx", xlsx(Watch=[["a", "Tolls doubled."]]), 1, "no header"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_could_be_misread_is_refused(refusal, suffix, content, line, cause):
    problem = refusal(content, suffix)
    assert problem.startswith(f"line {line}: ")
    assert cause in problem


def test_numbers_are_read_as_the_sheet_shows_them(watchlist):
    def formats(sheet):
        sheet["A2"].number_format, sheet["A3"].number_format = "000", "0.00"

    content = xlsx(formats, Watch=[["id", "claim"], [7, "A."], [1.1, "B."], [12.0, "C."]])
    assert [claim.id for claim in watchlist(content, "xlsx").claims] == ["007", "1.10", "12"]


def test_workbooks_that_are_refused_whole(refusal):
    with ZipFile(bomb := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(33 * 1024 * 1024))
    assert "unpacks to more than the limit" in refusal(bomb.getvalue(), "xlsx")
    assert "not an xlsx workbook" in refusal(CSV, "xlsx")
    assert "several sheets could be the watchlist (April, May)" in refusal(xlsx(April=ROWS, May=ROWS), "xlsx")


@pytest.mark.parametrize(("suffix", "content"), [("yaml", ""), ("txt", "\n"), ("csv", "id,claim\n")])
def test_an_emptied_file_is_not_a_quiet_night(refusal, suffix, content):
    assert refusal(content, suffix) == "holds no claims or topics"
