from hypothesis import given
from hypothesis import strategies as st

from claimwatch.core.confidence import estimate
from claimwatch.core.rulings import Evidence


def said(origin, stance="supports", **fields):
    names = dict.fromkeys(["document", "key", "source", "origin", "publisher", "quote", "sha256"], origin)
    usual = {"channel": "record", "start": 0, "end": 1, "confidence": 0.6, "read_by": "local"}
    return Evidence(**names, stance=stance, **usual | fields)


def width(evidence):
    low, high = estimate(evidence, {}).interval
    return high - low


any_evidence = st.builds(
    said,
    st.sampled_from("abcd"),
    st.sampled_from(["supports", "refutes", "reports"]),
    confidence=st.floats(0, 1),
    primary=st.booleans(),
)


@given(st.lists(any_evidence))
def test_order_and_copies_change_nothing(evidence):
    found = estimate(evidence, {})
    assert found == estimate([*reversed(evidence), *evidence, *(e.replace(folded="copy") for e in evidence)], {})
    assert 0 <= found.interval[0] <= found.value <= found.interval[1] <= 1


def test_independent_origins_add_up_and_narrow_the_interval():
    one, three = [said("a")], [said("a"), said("b"), said("c")]
    assert estimate([], {}).value == 0.5 < estimate(one, {}).value < estimate(three, {}).value
    assert width([]) > width(one) > width(three)
    assert estimate([said("a", "refutes")], {}).value < 0.5


def test_weight_follows_the_source_and_the_stance():
    ranked = [
        said("a", "reports"),
        said("a", channel="stream"),
        said("a", url="https://a.example"),
        said("a", trusted=True),
    ]
    values = [estimate([item], {}).value for item in ranked]
    assert values == sorted(set(values))


def test_repetition_cannot_drown_a_refutation():
    echoes = [said(f"site{number}") for number in range(30)]
    assert estimate([*echoes, said("a", "refutes", primary=True), said("b", "refutes", primary=True)], {}).value < 0.5


def test_credibility_weighs_an_origin_or_a_reader():
    assert estimate([said("a"), said("b", "refutes")], {"b": 0.5}).value > 0.5
    assert estimate([said("a")], {"local": 0}).value == 0.5


def test_only_a_fitted_reader_is_calibrated():
    assert estimate([said("a")], {}).calibrated
    assert not estimate([said("a"), said("b", read_by="gemini:flash")], {}).calibrated
