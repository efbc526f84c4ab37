"""The `mcp` source against a real MCP server."""

import sys

import pytest

from claimwatch.core.errors import AuthFailed, BadResponse, QuotaSpent, RateLimited, Unconfigured, Unreachable
from tests.sources.helpers import ask
from tests.support.data import ROOT
from tests.support.loopback import serving
from tests.support.services import KEY
from tests.support.services.mcp_server import serving_tracker


@pytest.fixture(scope="module")
def tracker():
    with serving_tracker() as served:
        yield served


@pytest.fixture
def settings(tracker, monkeypatch):
    monkeypatch.setenv("TRACKER_TOKEN", KEY)
    tracker[1].clear()
    return {"type": "mcp", "base_url": tracker[0], "token_env": "TRACKER_TOKEN"}


def test_results_and_empty(night, settings):
    run = night(settings)
    (ticket,) = run.search("s", ask()).documents
    assert (ticket.text, ticket.id, ticket.author) == ("Detour\n\nThe Elwick bridge is closed.", "1", "ana")
    assert (ticket.channel, ticket.published.year) == ("stream", 2026)
    assert [each.id for each in run.search("s", ask("Zürich fermé")).documents] == ["2"]
    assert run.search("s", ask("Tolls doubled")).documents == []
    run.probe("s")


@pytest.mark.parametrize("tool", ["broken", "shapeless", "absent"])
def test_a_failing_tool_is_not_an_empty_one(night, settings, tool):
    with pytest.raises(BadResponse):
        night(settings, tool=tool).search("s", ask())


def test_a_status_in_prose_is_not_a_document(night, settings):
    def answer(text):
        return night(settings, tool="echo", arguments={"text": text}).search("s", ask()).documents

    assert answer("No results found for 'Elwick bridge closed'.") == answer("No matching tickets.") == []
    assert answer("No issues were found in the piers.")
    for failure in ("Error: the index is offline", '{"results": [], "error": "the index is offline"}'):
        with pytest.raises(BadResponse, match="offline"):
            answer(failure)


def test_doctor_suggests_the_nearest_tool(night, settings):
    with pytest.raises(Unconfigured, match="did you mean 'search'"):
        night(settings, tool="serach").probe("s")


def test_a_bad_or_missing_token(night, settings, monkeypatch):
    monkeypatch.setenv("TRACKER_TOKEN", "wrong-token")
    with pytest.raises(AuthFailed, match="token_env"):
        night(settings).search("s", ask())
    monkeypatch.delenv("TRACKER_TOKEN")
    with pytest.raises(Unconfigured, match="TRACKER_TOKEN"):
        night(settings).search("s", ask())


@pytest.mark.parametrize(("status", "error"), [(429, RateLimited), (502, Unreachable), (402, QuotaSpent)])
def test_refusals_are_told_apart_and_a_retry_reconnects(night, settings, tracker, status, error):
    run = night(settings)
    run.search("s", ask())
    tracker[1].append((status, {"retry-after": "0"}))
    with pytest.raises(error):
        run.search("s", ask())
    if error.transient:
        assert run.search("s", ask()).documents


def test_a_server_that_is_not_mcp(night):
    with serving(lambda request: "<h1>Sign in</h1>") as server, pytest.raises(BadResponse):
        night({"type": "mcp", "base_url": server.url}).search("s", ask())


def test_a_silent_server_meets_the_deadline(night, monkeypatch):
    monkeypatch.setattr("claimwatch.sources.mcp_connection.DEADLINE", 0.3)
    monkeypatch.setattr("mcp.client.session.DISCOVER_TIMEOUT_SECONDS", 0.3)
    with pytest.raises(Unreachable):
        night({"type": "mcp", "command": [sys.executable, "-c", "import sys; sys.stdin.read()"]}).search("s", ask())


def test_a_local_server_is_given_only_the_variables_named(night, monkeypatch):
    monkeypatch.setenv("TRACKER_REGION", "north")
    monkeypatch.setenv("X_BEARER_TOKEN", KEY)
    command = [sys.executable, "-m", "tests.support.services.mcp_server"]
    settings = {"type": "mcp", "command": command, "tool": "prose", "query_argument": "q", "env": ["TRACKER_REGION"]}
    (note,) = night(settings, cwd=ROOT, arguments={"team": "ops"}).search("s", ask()).documents
    assert (note.text, note.author) == ("ops on Elwick bridge closed: north, None", "s")


def test_a_command_runs_beside_the_settings_file(night, tmp_path):
    assert night({"type": "mcp", "command": ["./server"]}).settings["s"].cwd == tmp_path


def test_a_command_that_does_not_exist(night, tmp_path):
    with pytest.raises(Unconfigured, match="check `command`"):
        night({"type": "mcp", "command": [str(tmp_path / "absent")]}).search("s", ask())
