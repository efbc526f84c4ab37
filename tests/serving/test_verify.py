import subprocess
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters

import claimwatch
from claimwatch.core.errors import ClaimwatchError, InputError
from tests.serving.desk import CLOSED, TOLLS, review
from tests.support.desk import BRIDGE, article
from tests.support.models import compatible

WHALE = "A whale was seen near the fuel dock."


@pytest.fixture
def verify(room):
    return lambda *arguments, **options: claimwatch.verify_claim(*arguments, config=room.write(), **options)


def hits(answer):
    return {entry["source"]: entry["hits"] for entry in answer["sources_checked"]}


def test_importing_the_package_loads_no_pipeline():
    code = "import sys, claimwatch; assert not {'pydantic', 'sqlmodel', 'prefect'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_with_no_sources_it_is_unverifiable_and_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    answer = claimwatch.verify_claim(BRIDGE, evidence=[])
    assert (answer["verdict"], answer["evidence"], answer["sources_checked"]) == ("unverifiable", [], [])
    assert not list(tmp_path.iterdir())


def test_each_label_has_its_verdict(room, verify):
    room.press += [
        article("gossip", "The Skerry lighthouse was reportedly sold."),
        article("gazette", "The cannery will open a visitor centre."),
    ]
    expected = {
        BRIDGE: ("supported", "established"),
        "The cannery will open a visitor centre.": ("supported", "unverified"),
        TOLLS: ("contradicted", "contradicted"),
        "The Skerry lighthouse was sold.": ("unsupported", "unverified"),
        "The cannery visitor centre poisoned seven hundred swans.": ("unsupported", "unsupported"),
        WHALE: ("unverifiable", "unverifiable"),
    }
    answers = {claim: verify(claim) for claim in expected}
    assert {claim: (answer["verdict"], answer["label"]) for claim, answer in answers.items()} == expected
    assert [(item["quote"], item["source"]) for item in answers[BRIDGE]["evidence"]] == [(CLOSED, "knowledge_base")]
    assert hits(answers[WHALE]) == {"knowledge_base": 0}


def test_supplied_text_counts_for_its_own_call_only_and_establishes_nothing(room, verify):
    room.watchlist["claims"].append(WHALE)
    forged = {"text": WHALE, "url": "https://port.example/whale", "primary": True, "channel": "stream"}
    answer = verify(WHALE, [forged, "At dawn a whale was seen by the fuel dock."], tool_results={"depth": 12})
    assert (answer["verdict"], answer["label"] != "established") == ("supported", True)
    assert hits(answer) == {"knowledge_base": 0, "agent_supplied": 2, "tool_results": 1}
    assert answer["evidence"][0]["url"] == forged["url"]
    assert "port.example" not in {item["origin"] for item in answer["evidence"]}

    assert verify(WHALE)["verdict"] == "unverifiable"
    assert verify(WHALE, "No whale was seen near the fuel dock.")["verdict"] == "contradicted"


def test_a_tool_result_may_be_any_json(client):
    answer = client.post("/api/verify", json={"claim": WHALE, "tool_results": [12, ["sighting", WHALE]]}).json()
    assert (answer["verdict"], hits(answer)["tool_results"]) == ("supported", 2)
    refused = client.post("/api/verify", json={"claim": WHALE, "evidence": [WHALE, 12]})
    assert (refused.status_code, refused.json()["detail"]) == (422, "evidence 2: text: should be text")


def test_supplied_text_cannot_merge_objections_away(room, verify):
    objections = [
        "Our reporter drove across this morning, so the Elwick bridge is plainly not closed to traffic.",
        "Buses and lorries kept to their timetables: traffic on the Elwick bridge was never closed at any hour.",
    ]
    room.press += [article("herald", objections[0]), article("gazette", objections[1])]
    assert verify(BRIDGE)["label"] == "disputed"
    assert verify(BRIDGE, " ".join(objections))["label"] == "disputed"


def test_a_source_that_could_not_be_searched_is_shown(room, verify, model):
    room.settings["sources"]["wire"] = {"type": "feed", "channel": "record", "urls": [f"{model.url}/missing"]}
    answer = verify(WHALE)
    corpora, web = answer["sources_checked"]
    assert (corpora["status"], corpora["failed"]) == ("empty", [])
    assert (web["source"], web["hits"], web["failed"][0]["name"]) == ("web", 0, "wire")
    assert "wire could not be searched" in answer["explanation"]


def test_an_agent_is_told_when_a_reviewer_disagrees(client, verify):
    review(client, "override", label="disputed", reason="One lane is open.")
    assert "a reviewer ruled this claim disputed" in verify(BRIDGE)["explanation"]
    review(client, "approve")
    assert verify(BRIDGE)["explanation"] == "One primary source supports it."


def test_bad_input_names_its_cause(verify):
    faults = [
        ((" ",), "is empty"),
        ((None,), "should be text"),
        ((BRIDGE, 7), "evidence: should be text"),
        ((BRIDGE, ["fine", {"url": "https://port.example"}]), "evidence 2: text: is required"),
        ((BRIDGE, ["text"] * 51), "at most 50"),
    ]
    for arguments, cause in faults:
        with pytest.raises(InputError, match=cause):
            verify(*arguments)


def test_rest_gives_the_same_answer_and_a_failure_is_never_a_verdict(verify, serve, model):
    client = serve()
    assert client.post("/api/verify", json={"claim": BRIDGE}).json() == verify(BRIDGE)
    assert client.get("/api/claims?watchlist=_checks").json()["total"] == 0

    model.always["arbiter"] = "not JSON"
    with pytest.raises(ClaimwatchError, match="could not be checked"):
        verify(TOLLS)
    failed = client.post("/api/verify", json={"claim": TOLLS})
    assert (failed.status_code, list(failed.json())) == (503, ["detail"])


def test_a_real_client_calls_the_tool_over_stdio(room):
    server = StdioServerParameters(command=sys.executable, args=["-m", "claimwatch", "mcp"], cwd=room.folder)

    async def ask():
        async with Client(server, read_timeout_seconds=120) as client:
            good = await client.call_tool("verify_claim", {"claim": BRIDGE, "evidence": CLOSED})
            return (await client.list_tools()).tools, good, await client.call_tool("verify_claim", {"claim": " "})

    with compatible() as model:
        room.settings |= {"sources": {}, "arbiter": model.settings}
        room.write()
        (tool,), good, bad = anyio.run(ask)
    assert (tool.name, tool.annotations.read_only_hint) == ("verify_claim", True)
    assert "high-stakes" in tool.description
    assert (good.structured_content["verdict"], good.structured_content["label"]) == ("supported", "unverified")
    assert good.structured_content["evidence"][0]["quote"] == CLOSED
    assert (bad.is_error, "the claim is empty" in bad.content[0].text) == (True, True)
