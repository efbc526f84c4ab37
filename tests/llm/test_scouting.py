import pytest

from claimwatch.core.documents import Document
from claimwatch.core.errors import BudgetSpent
from claimwatch.core.types import Angle, Channel
from claimwatch.pipeline.scouting import scout
from tests.llm.desk import BRIDGE, chosen, claim, notes, question
from tests.support.meter import RecordingMeter
from tests.support.models import Calls, Ended, compatible

POST = Document(text="Heard the Elwick bridge is shut", source="posts", channel=Channel.STREAM, id="1")
SNIPPET = Document(text="Elwick bridge: a notice", source="news", url="https://port.example/notice", snippet=True)
ARTICLE = Document(text=BRIDGE, source="news", url="https://times.example/bridge")


class Library:
    """Answers each query with a new document, unless the query has the word "nothing"."""

    def __init__(self, **sources):
        self.sources = sources or {"posts": Channel.STREAM, "news": Channel.RECORD}
        self.searched, self.opened = [], []

    def search(self, source, text, angle):
        self.searched.append((source, text))
        found = Document(text=f"About {text}", source=source, channel=self.sources[source], id=text)
        return [POST] if "nothing" in text else [found]

    def open(self, hit):
        self.opened.append(hit)
        return hit


def search(source, query, angle="for"):
    return "search", {"source": source, "query": query, "angle": angle}


def explore(server, meter, tools=None):
    tools = tools or Library()
    return tools, scout(chosen(server, meter)[1], meter, claim(), tools, [POST, SNIPPET, ARTICLE])


def test_scouts_reword_see_what_came_back_and_keep_what_was_good(server, meter):
    server.script("stream_scout", Calls(search("posts", "cracked pier"), search("posts", "nothing new")))
    server.script(
        "record_scout",
        Calls(search("news", "port denies", "against"), ("open", {"hit": "h2"})),
        Calls(search("news", "pier inspection", "around")),
    )
    tools, good = explore(server, meter)
    assert good == [
        ("posts", "cracked pier", Angle.FOR),
        ("news", "port denies", Angle.AGAINST),
        ("news", "pier inspection", Angle.AROUND),
    ]
    assert tools.opened == [SNIPPET]
    first, second = (dict(asked.data) for asked in server.asked_of("record_scout"))
    assert "About cracked pier" in first["raised in the stream"]
    assert "About port denies" in second["hits"]
    assert {asked.native_tools for asked in server.asked} == {not hasattr(server, "extra")}
    assert notes(meter, "refused") == []


@pytest.mark.parametrize(
    "action",
    [
        ("send_email", {"to": "desk@example.org"}),
        ("open", {"hit": "https://invented.example/"}),
        ("open", {"hit": "h3"}),
        ("open", {"hit": "h1"}),
        search("posts", "the other channel"),
        search("archive", "an unknown source"),
        search("news", ""),
        search("news", "word " * 50),
        search("news", "https://invented.example/"),
        search("news", "bridge", "sideways"),
        ("search", {"query": 3}),
    ],
)
def test_an_invalid_action_is_refused_and_may_be_corrected(google, meter, action):
    google.script("record_scout", Calls(action), Calls(search("news", "port notice")))
    tools, _ = explore(google, meter)
    assert (tools.searched, tools.opened) == ([("news", "port notice")], [])
    [refusal] = notes(meter, "refused")
    assert refusal["why"] in dict(google.asked[-1].data)["problem"]


def test_the_stream_scout_may_not_open_pages(server, meter):
    server.always["stream_scout"] = Calls(("open", {"hit": "h2"}), search("posts", "bridge shut"))
    tools, _ = explore(server, meter)
    assert (tools.searched, tools.opened) == ([("posts", "bridge shut")], [])
    assert [asked.role for asked in server.asked] == ["stream_scout", "stream_scout", "record_scout"]


def test_there_is_only_one_correction(server, meter):
    server.always["record_scout"] = Ended("MAX_TOKENS")
    _, good = explore(server, meter, Library(news=Channel.RECORD))
    assert good == []
    assert len(server.requests) == len(notes(meter, "refused")) == 2


def test_prose_in_place_of_the_json_protocol_is_a_refusal(other, meter):
    other.script("stream_scout", "I would search for the bridge.", Calls(search("posts", "bridge")))
    assert explore(other, meter)[1] == [("posts", "bridge", Angle.FOR)]
    assert len(notes(meter, "refused")) == 1


def test_a_model_that_refuses_tools_gets_the_json_protocol(meter):
    with compatible("groq:qwen/qwen3-32b", tools=False) as server:
        server.script("record_scout", Calls(search("news", "port notice")))
        assert explore(server, meter)[1] == [("news", "port notice", Angle.FOR)]
    assert sum("tools" in request.json for request in server.requests) == 1


@pytest.mark.parametrize(("strained", "requests", "searches"), [(False, 3, 9), (True, 2, 2)])
def test_an_eager_model_is_held_to_the_plan(google, strained, requests, searches):
    for role, source in ("stream_scout", "posts"), ("record_scout", "news"):
        google.always[role] = lambda _, s=source: Calls(*(search(s, f"q{len(google.asked)} {n}") for n in range(20)))
    tools, _ = explore(google, RecordingMeter(strained))
    assert (len(google.requests), len(tools.searched)) == (requests, searches)


def test_with_plenty_to_read_a_first_check_takes_3_calls_and_under_8000_tokens(google, meter):
    google.thinking = 200
    google.always["stream_scout"] = Calls(*(search("posts", f"bridge shut {n}") for n in range(3)))
    google.always["record_scout"] = Calls(*(search("news", f"port notice {n}") for n in range(3)))
    arbiter, models = chosen(google, meter)
    texts = [f"Notice {n}. {BRIDGE} {'Other news follows. ' * 99}"[: arbiter.passage_chars] for n in range(16)]
    scout(models, meter, claim(), Library(), [Document(text=text) for text in texts])
    list(arbiter.read([question(BRIDGE, *texts)]))
    assert [asked.role for asked in google.asked] == ["stream_scout", "record_scout", "arbiter"]
    assert sum(asked.tokens for asked in google.asked) <= 8000


def test_a_failing_model_ends_the_scouting_and_keeps_what_it_had(other, meter):
    other.quota = 1
    other.script("stream_scout", Calls(search("posts", "bridge shut")))
    assert explore(other, meter)[1] == [("posts", "bridge shut", Angle.FOR)]
    assert "quota" in notes(meter, "stopped")[0]["error"]


def test_a_ceiling_is_not_swallowed(google, meter):
    class Costly(Library):
        def search(self, *_):
            raise BudgetSpent("the ceiling on dollars")

    google.script("stream_scout", Calls(search("posts", "bridge shut")))
    with pytest.raises(BudgetSpent):
        explore(google, meter, Costly())
