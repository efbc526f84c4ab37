from dataclasses import replace
from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from claimwatch.core.documents import Mark, Reading
from claimwatch.core.quotes import locate
from claimwatch.core.text import sentences
from tests.core.exhibits import REFUTES, REPORTS, SUPPORTS, post, site, verdict

NAMES = ["a", "b", "times", "post", "port", "drivers"]
POLICY = {"primary": ("port.example",), "trusted": ("times.example", "post.example"), "claimant": ("drivers.example",)}


@st.composite
def desks(draw, texts=(*SUPPORTS, *REFUTES, *REPORTS, "The library opens late on Fridays.")):
    exhibits = []
    for number in range(draw(st.integers(1, 8))):
        make, name, text = (draw(st.sampled_from(options)) for options in ((site, post), NAMES, texts))
        published = draw(st.sampled_from([None, "2026-03-01", "2026-03-02", "2026-03-02T09:00:00Z"]))
        links = [exhibit.document.url for exhibit in exhibits if draw(st.integers(0, 5)) == 0]
        exhibits.append(
            make(name, text, number, published=published, links=links, snippet=draw(st.integers(0, 5)) == 0)
        )
    return exhibits


def votes(ruled, *stances):
    return len({e.origin for e in ruled.evidence if e.stance in stances and not e.folded})


@given(desks(), st.randoms(use_true_random=False))
def test_order_never_matters(exhibits, random):
    assert verdict(*random.sample(exhibits, len(exhibits)), **POLICY) == verdict(*exhibits, **POLICY)


@given(desks(), st.data(), st.sampled_from([site, post]))
def test_adding_a_copy_never_adds_a_vote(exhibits, data, make):
    original = data.draw(st.sampled_from(exhibits)).document
    copy = make("scraper", original.text, 99, published="2026-03-09" if original.published else None)
    before, after = verdict(*exhibits, **POLICY), verdict(*exhibits, copy, **POLICY)
    for side in (["supports"], ["supports", "reports"], ["refutes"]):
        assert votes(after, *side) <= votes(before, *side)


@given(desks(), st.data(), st.sampled_from([site, post]))
def test_a_later_unlisted_copy_never_establishes(exhibits, data, make):
    early = datetime(2026, 3, 1, tzinfo=UTC)
    exhibits = [replace(e, document=e.document.replace(published=e.document.published or early)) for e in exhibits]
    copy = make("scraper", data.draw(st.sampled_from(exhibits)).document.text, 99, published="2026-03-09", snippet=True)
    if verdict(*exhibits, copy, **POLICY).label == "established":
        assert verdict(*exhibits, **POLICY).label == "established"


@given(desks(), st.sampled_from([None, "2026-03-09"]))
def test_a_roundup_of_the_objections_never_establishes(exhibits, published):
    objections = [exhibit.document.text for exhibit in exhibits if exhibit.document.text in REFUTES]
    roundup = site("scraper", " ".join(dict.fromkeys(objections)), published=published)
    if verdict(*exhibits, roundup, **POLICY).label == "established":
        assert verdict(*exhibits, **POLICY).label == "established"


@given(desks(), st.text(), st.sampled_from(["supports", "refutes", "reports"]))
def test_no_quote_no_evidence(exhibits, invention, stance):
    invented = Reading(reader="liar", marks=(Mark(stance=stance, quote=f"{invention} zeppelin"),))
    ruled = verdict(*(replace(exhibit, reading=invented) for exhibit in exhibits), **POLICY)
    assert (ruled.label, ruled.evidence) == ("unsupported", ())
    assert {exclusion.why for exclusion in ruled.excluded} == {"quote_not_found"}


@given(desks())
def test_every_quote_is_the_stored_text(exhibits):
    texts = {exhibit.document.key: exhibit.document.text for exhibit in exhibits}
    assert all(texts[e.key][e.start : e.end] == e.quote for e in verdict(*exhibits, **POLICY).evidence)


@given(desks(texts=(*REPORTS, *REFUTES)))
def test_nothing_is_established_without_support(exhibits):
    assert verdict(*exhibits, **POLICY).label != "established"


@given(
    st.lists(st.from_regex(r"[a-zé]{1,8}", fullmatch=True), min_size=1), st.sampled_from([" ", "\n", "\xa0", " \t "])
)
def test_white_space_does_not_hide_a_quote(words, gap):
    text = f"Before. {gap.join(words)}. After."
    assert locate(" ".join(words), text).of(text).split() == words


@given(st.text(st.sampled_from('ab A.!?\n"。')))
def test_sentences_lose_nothing_but_white_space(text):
    assert "".join("".join(span.of(text) for span in sentences(text)).split()) == "".join(text.split())
