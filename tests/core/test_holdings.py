from claimwatch.core.holdings import Holding, State, shortlist, updated
from claimwatch.core.searches import Attempt, is_thin, summarise
from tests.core.exhibits import SUPPORTS, claim, post, site

PAGE = site("times", SUPPORTS[0], published="2026-03-01").document


def test_a_snippet_never_replaces_the_page_but_its_retraction_counts():
    snippet = PAGE.replace(text="Police closed…", snippet=True, retracted=True)
    assert updated(Holding(PAGE, State.CHOSEN), snippet) == (PAGE.replace(retracted=True), State.CHOSEN)


def test_two_sources_that_find_one_page_agree_in_either_order():
    other = PAGE.replace(source="search", text=SUPPORTS[1], trusted=True, published=None)
    assert updated(updated(None, PAGE), other) == updated(updated(None, other), PAGE)


def test_a_flood_of_posts_crowds_out_neither_the_record_nor_another_voice():
    flood = [post("bot", claim().text, number).document for number in range(30)]
    others = [post("ana", SUPPORTS[3]).document, PAGE, site("port", SUPPORTS[1]).document]
    chosen = shortlist(claim(primary=("port.example",)), flood + others, 4)
    assert chosen[0] == others[2] and set(others) < set(chosen)


def test_could_not_search_never_reads_as_found_nothing():
    def outcome(*attempts):
        check = summarise("posts", "stream", dict(zip("abc", attempts, strict=False)))
        return check.status, check.hits, is_thin(check)

    hit, nothing, down = Attempt(hits=("k",)), Attempt(), Attempt(failure="unreachable")
    assert outcome(hit, hit, nothing) == ("ok", 1, False)
    assert outcome(nothing, nothing) == ("empty", 0, True)
    assert outcome(nothing, down) == ("unreachable", 0, True)
    assert outcome(hit, down) == ("partial", 1, False)
    assert outcome(Attempt(only_new=True), nothing) == ("ok", 0, False)
