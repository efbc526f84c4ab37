import pytest

from claimwatch.core.types import Label
from claimwatch.research.messages import Paragraph, Sentence
from claimwatch.research.prose import HEDGES, Passed, faults, template

CLAIMS = {
    "c1": Passed("c1", "The Elwick bridge is closed to traffic.", Label.ESTABLISHED),
    "c2": Passed("c2", "Tolls rose by 40% in March.", Label.UNVERIFIED),
    "c3": Passed("c3", "Road salt may increase corrosion of the deck.", Label.ATTRIBUTED),
    "c4": Passed("c4", "The ferry does not run at night.", Label.ESTABLISHED, awaiting_sign_off=True),
}


def faults_of(text, *cites, claims=CLAIMS):
    return faults([Paragraph(sentences=[Sentence(text=text, cites=cites)])], claims)


@pytest.mark.parametrize(
    ("text", "cite"),
    [
        ("In addition, the Elwick bridge is closed to traffic.", "c1"),
        ("However, one source reports that the tolls rose by 40% in March.", "c2"),
        ("According to several sources, road salt may increase the corrosion of the deck.", "c3"),
    ],
)
def test_a_faithful_rewording_passes(text, cite):
    assert faults_of(text, cite) == []


@pytest.mark.parametrize(
    ("text", "cites", "fault"),
    [
        ("The bridge matters.", [], "does not cite"),
        ("The Elwick bridge is closed to traffic.", ["c9"], "does not cite"),
        ("Tolls rose by 40% in March.", ["c2"], "drops the hedge"),
        ("Several sources say that tolls rose by 40% in March.", ["c2"], "drops the hedge"),
        ("Tolls rose by 40% in March, although one source says otherwise.", ["c2"], "drops the hedge"),
        ("The ferry does not run at night.", ["c4"], "drops the hedge"),
        ("The Elwick bridge is closed to traffic and tolls rose by 40% in March.", ["c1", "c2"], "not all established"),
        ("The Elwick bridge is closed to traffic, and road salt corrodes its deck.", ["c1"], "keep to the words"),
        ("One source says tolls rose by 40% in March. Tolls rose by 40%.", ["c2"], "keep to the words"),
        ("One source says tolls rose by 40% in March, as is proven.", ["c2"], "keep to the words"),
        ("One source says tolls fell by 40% in March.", ["c2"], "keep to the words"),
        ("One source says tolls rose by 50% in March.", ["c2"], "adds a number"),
        ("One source says tolls rose in March.", ["c2"], "keep to the words"),
        ("The Elwick bridge in Dorset is closed to traffic.", ["c1"], "a name"),
        ("The Elwick bridge is not closed to traffic.", ["c1"], "keep to the words"),
        ("The Elwick bridge was closed to traffic.", ["c1"], "keep to the words"),
        ("Several sources say that corrosion of the deck may increase road salt.", ["c3"], "keep to the words"),
        ("One source says tolls rose to 40% in March.", ["c2"], "keep to the words"),
        ("One source says tolls rose by $40 in March.", ["c2"], "keep to the words"),
        ("One source says tolls rose by 40% in March, and they did.", ["c2"], "keep to the words"),
        ("The Elwick bridge may be closed to traffic.", ["c1"], "keep to the words"),
        ("The Elwick bridge is closed to foot traffic.", ["c1"], "keep to the words"),
        ("The Elwick bridge is closed to traffic?", ["c1"], "keep to the words"),
        ("The Elwick bridge is open to traffic.", ["c1"], "keep to the words"),
        ("Several sources say that road salt increases corrosion of the deck.", ["c3"], "keep to the words"),
    ],
)
def test_a_sentence_that_says_more_or_other_than_its_claims_is_refused(text, cites, fault):
    assert fault in " ".join(faults_of(text, *cites))


def test_a_draft_cannot_leave_out_an_objection():
    claims = CLAIMS | {"c5": Passed("c5", "The deck is sound.", Label.CONTRADICTED)}
    assert faults_of(CLAIMS["c1"].text, "c1", claims=claims) == ["it leaves out c5, to which a source objects"]


def test_a_draft_cannot_tell_one_side_of_a_conflict():
    claims = CLAIMS | {name: CLAIMS[name]._replace(conflicts=True) for name in ("c1", "c2")}
    assert faults_of(CLAIMS["c1"].text, "c1", claims=claims) == ["it leaves out c2, to which a source objects"]


@pytest.mark.parametrize(
    ("label", "opening", "passes"), [(Label.ESTABLISHED, "The", True), (Label.UNVERIFIED, "One source says the", False)]
)
def test_only_established_claims_share_a_sentence(label, opening, passes):
    claims = {name: CLAIMS[name]._replace(label=label) for name in ("c1", "c2")}
    text = f"{opening} Elwick bridge is closed to traffic, and tolls rose by 40% in March."
    assert (faults_of(text, "c1", "c2", claims=claims) == []) is passes


@pytest.mark.parametrize("label", HEDGES)
def test_the_template_passes_its_own_check(label):
    claims = {name: claim._replace(label=label) for name, claim in CLAIMS.items()}
    assert faults(template(claims.values()), claims) == []
