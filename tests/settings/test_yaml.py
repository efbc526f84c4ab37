from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from claimwatch.core.errors import InputError
from claimwatch.settings.yaml_watchlist import read_yaml_watchlist

SENTENCES = [
    "Breaking: the bridge is closed.",
    "Sources: the minister will resign",
    "The mayor said: tolls rose: twice.",
    "Route #9 is closed.",
    "The #Elwick march drew 10,000 people.",
    "Tolls doubled, the mayor said.",
    "[Updated] Tolls doubled.",
    "@portco closed the bridge.",
    "*Every* toll doubled.",
    "&Co bought the bridge.",
    "!Kung speakers number 16,000.",
    "> 50% of tolls doubled.",
    "The mayor said “no”",
    r"Files in C:\new are lost.",
    "yes",
]


@pytest.mark.parametrize("sentence", SENTENCES)
@pytest.mark.parametrize("form", ["- %s", "- claim: %s\n    id: a", "- {id: a, claim: %s, depth: deep}", "- “%s”"])
def test_an_unquoted_sentence_is_read_whole(watchlist, form, sentence):
    if "“" in form and "“" in sentence:
        sentence = "Tolls # doubled."
    claims = watchlist(f"claims:\n  {form % sentence}\n  - Fares fell.\n").claims
    assert [claim.text for claim in claims] == [sentence, "Fares fell."]


@pytest.mark.parametrize(
    "written",
    [
        "claims:\n  - Tolls doubled: twice.  # ask the port\n  -\n\n  # - Old claim.\n",
        "claims:\n  - Tolls doubled: twice. # ask the port",
        "CLAIMS :\n\t- Claim: Tolls doubled: twice.\n\t  Depth: Standard\n",
        "claims:\n\xa0\xa0-\xa0Tolls  doubled: twice.\u200b  ",
        "claims:\n  - Tolls\n    doubled: twice.",
        "claims:\n  - claim: >\n      Tolls doubled:\n      twice.",
        "claims:\n  -Tolls doubled: twice.",
        "claims: Tolls doubled: twice.",
        "```yaml\nclaims:\n- Tolls doubled: twice.\n```\n",
        "---\n- Tolls doubled: twice.\n---\n",
        '{"claims": ["Tolls doubled: twice."]}',
    ],
)
def test_untidy_layouts_give_the_clean_result(watchlist, written):
    assert watchlist(written) == watchlist('claims: ["Tolls doubled: twice."]')


@pytest.mark.parametrize("text", ['"Tolls doubled," she said.', '"Tolls," she said, "doubled."', '"Route" #9 is shut'])
def test_a_claim_may_start_with_a_quotation(watchlist, text):
    assert watchlist(f"claims:\n- {text}").claims[0].text == text


@pytest.mark.parametrize("written", ["no", "1.10", "007", "0x1F", "1_000", "12:30", "2026-04-02", "true", "42", "1e3"])
def test_ids_stay_as_written(watchlist, written):
    claims = watchlist(f"claims:\n- {{id: {written}, claim: A.}}").claims
    topics = watchlist(f"topics:\n- id: {written}\n  topic: A").topics
    assert claims[0].id == topics[0].id == written


def test_anchors_and_merges_work(watchlist):
    written = (
        "claims:\n- &one {claim: A., claimant: &who [a.example]}\n"
        "- {<<: *one, claim: B.}\n- claim: C.\n  claimant: *who"
    )
    assert [(claim.text, claim.claimant) for claim in watchlist(written).claims] == [
        (text, ("a.example",)) for text in ("A.", "B.", "C.")
    ]


def test_a_claimants_own_list_holds_no_claims(watchlist):
    first, second = watchlist("claims:\n- claim: A.\n  claimant:\n  - @port\n  - a.example\n- B: c.").claims
    assert (first.claimant, second.text) == (("@port", "a.example"), "B: c.")


@pytest.mark.parametrize(
    ("written", "line", "cause"),
    [
        ("claims:\n- The # of crashes rose.", 2, "'#' may start a comment"),
        ("claims:\n- Tolls doubled. #todo", 2, "'#' may start a comment"),
        ("claims:\n- #Elwick is closed.", 2, "'#' may start a comment"),
        ("claims: [\n  Route #9 is closed.\n]", 2, "'#' may start a comment"),
        ("claims: []\nname: Route #9", 2, "'#' may start a comment"),
        ("claims: [Tolls doubled, the mayor said.]", 1, "cut one entry in two"),
        ("claims: [Tolls rose by 1,000 pounds]", 1, "cut one entry in two"),
        ("claims:\n- {id: a,\n   claim: Tolls doubled, she said}", 3, "holds a comma"),
        ("claims:\n- {claim: Tolls doubled., claimnat: [a.example]}", 2, "did you mean 'claimant'?"),
        ("claims:\n- {claim: Tolls doubled. id: a}", 2, "comma seems to be missing"),
        ("claims:\n- clam: Tolls doubled.", 2, "did you mean 'claim'?"),
        ("claims:\n- claim:Tolls doubled.", 2, "space after the colon"),
        ("claims:\n- Tolls doubled.\n  id: a", 3, "should line up"),
        ("claims:\n  - Tolls doubled.\n   - Fares fell.", 2, "line up the dashes"),
        ("claims: []\ntrusted:\n  - a.example\n    - b.example", 3, "line up the dashes"),
        ("claims:\n  Tolls doubled.\n  Fares fell.", 2, "start each claim"),
        ("claims: |\n  Tolls doubled.\n  Fares fell.", 1, "read as one entry"),
        ('claims:\n- "Tolls doubled.', 2, "close the quotation mark"),
        ('claims:\n- "Tolls doubled.\n- Fares fell."', 2, "close any quotes"),
        ("claims:\n- A.\nclaims:\n- B.", 3, "given twice, first on line 1"),
        ("claims:\n- A.\nClaims:\n- B.", 3, "given twice"),
        ("claims:\n  - A.\n\t- B.", 3, "indented with a tab"),
        ("claims: [A.]\n---\nclaims: [B.]", 2, "second document"),
        ("claims: []\nprimary: [a.example\ntrusted: b.example", 2, "close the bracket"),
        ("claims: !!python/object/apply:os.getcwd []", 1, "tags are not read"),
        ("claims: []\nprimary: &a [*a]", 2, "no anchor before it"),
        ("claims:\n- A\x07.", 2, "control character"),
        ("Tolls doubled.\nFares fell.", 1, "name the file .txt"),
        ("claims:\n- Tolls doubled.\n  note: ask the port", 3, "should line up"),
        ("claims: []\nschedule:", 2, "is blank"),
        ("claim:\n- A.", 1, "did you mean 'claims'?"),
    ],
)
def test_what_could_be_misread_is_refused(refusal, written, line, cause):
    problem = refusal(written)
    assert problem.startswith(f"line {line}: ")
    assert cause in problem


def test_limits(refusal):
    laughs = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    assert "aliases expand to more than the limit" in refusal(laughs)
    assert "limit of 20 levels" in refusal("claims: " + "[" * 30 + "]" * 30)
    assert "20 levels" in refusal("claims: " + "[" * 100_000)
    assert "limit of 200,000 lines" in refusal("- a\n" * 200_001)
    assert "larger than the limit of 8 MB" in refusal("#" * 9_000_000)


AWKWARD = 'Tolls doubled: #9 # - it\'s "so" {a} [b], é *x &x id: claim: @p 1.10 \\ | > Done. ' + "w" * 40
WORDS = st.sampled_from(AWKWARD.split())
TEXTS = st.lists(WORDS, min_size=1, max_size=12).map(" ".join)


@given(st.lists(TEXTS | st.fixed_dictionaries({"claim": TEXTS, "id": TEXTS}), min_size=1, max_size=3))
def test_what_a_program_dumps_is_never_changed(claims):
    try:
        found = read_yaml_watchlist(yaml.safe_dump({"claims": claims}, allow_unicode=True), Path("w.yaml"))
    except InputError as error:
        assert "line " in str(error)
    else:
        assert found == {"claims": claims}
