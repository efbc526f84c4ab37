"""One desk's story, told in order: a killed sweep, five nights off, `serve`, a power cut, and `serve` again."""

import os
import shutil
import signal
import socket
import sqlite3
import time
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from playwright.sync_api import sync_playwright
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from claimwatch.pipeline.desk import open_desk
from claimwatch.store import runs
from tests.orchestration.desks import (
    BRIDGE,
    OPERATOR,
    Stall,
    services,
    sweep_without_prefect,
    write_desk,
    write_watchlist,
)
from tests.support.loopback import Reply
from tests.support.mail import text_of
from tests.support.models import honest_reader
from tests.support.prefect import PATIENCE, Api, Process, alive, descendants, eventually, free_port

pytestmark = pytest.mark.slow

TOLLS = "Tolls rose by 50% at Elwick & Marsh <north/south>."
FERRY, QUAY, PIER = "The ferry was sold.", "The quay has flooded.", "The pier was repainted."
NOW = datetime.now(UTC)
# A zone in which it is about noon, so that no night ends while the tests run.
ZONE, MIDNIGHT = f"Etc/GMT{NOW.hour - 12:+d}", "0 0 * * *"
NIGHTLY, MINUTELY = (f"{when} {ZONE.replace('/', '-')}" for when in ("00:00", "* * * * *"))
LEAP_DAY = "0 0 29 2 * UTC"
LOGIN = ("desk", "fictional-password")


def overdue(days):
    return {"type": "SCHEDULED", "state_details": {"scheduled_time": (NOW - timedelta(days=days)).isoformat()}}


class Story:
    def __init__(self, folder, stack):
        self.folder, self._stack = folder, stack
        self.services = stack.enter_context(services([BRIDGE, TOLLS, FERRY, QUAY, PIER]))
        self.model, self.mail = self.services.model, self.services.mail
        ports = {"port": free_port(), "prefect_port": free_port()}
        self.pages, self.prefect = (f"http://127.0.0.1:{port}" for port in ports.values())
        self.config = write_desk(folder, self.services, serve=ports, retention_days=30)

    def run(self, *arguments, env=None):
        return self._stack.enter_context(Process(self.folder, "claimwatch", *arguments, env=env))

    def serve(self, login=None):
        self.server = self.run("serve", env={"PREFECT_API_AUTH_STRING": ":".join(login or ())})
        self.server.until(lambda: "Prefect UI" in self.server.out)
        self.api = Api(self.prefect, login)

    def stall_on(self, claim):
        self.model.always["arbiter"] = stall = Stall(claim)
        self._stack.callback(stall.release.set)
        return stall

    def in_prefects_database(self, statement):
        with closing(sqlite3.connect(self.folder / "data/prefect/prefect.db", isolation_level=None)) as database:
            return database.execute(statement).fetchall()

    def told(self, words):
        return [message for message in self.mail.to(OPERATOR) if words in text_of(message)]


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    with ExitStack() as stack:
        story = Story(tmp_path_factory.mktemp("desk"), stack)
        for name in ("harbour", "roads"):
            write_watchlist(story.folder, name, schedule=MIDNIGHT, timezone=ZONE, recipients=["editor@example.org"])
        sweep_without_prefect(story.config, as_of=NOW.date() - timedelta(days=5))
        story.mail.received.clear()

        # As a first start that was killed leaves it.
        (home := story.folder / "data/prefect").mkdir()
        (home / "creating").touch()
        (home / "prefect.db").write_text("half made")

        write_watchlist(story.folder, "ferries", [FERRY], schedule="off")
        stall = story.stall_on(FERRY)
        sweep = story.run("sweep", "--watchlist", "ferries")
        sweep.until(stall.reached.is_set)
        story.left_behind = descendants(sweep.pid)
        os.kill(sweep.pid, signal.SIGKILL)

        write_watchlist(story.folder, "minutely", schedule="* * * * *", timezone=ZONE)
        write_watchlist(story.folder, "rarely", schedule="0 0 29 2 *")
        story.serve()
        yield story


def test_a_killed_sweep_takes_its_temporary_server_with_it(desk):
    assert desk.left_behind
    eventually(lambda: not any(map(alive, desk.left_behind)))


def test_its_orphaned_run_is_cleared(desk):
    [orphan] = desk.api.runs(name={"like_": "Sweep of ferries"})
    assert (orphan["state_name"], orphan["state"]["message"]) == ("Crashed", "Cut off when claimwatch last stopped.")


def test_each_schedule_has_one_deployment(desk):
    scheduled = {
        name: each["parameters"]["watchlists"] for name, each in desk.api.deployments().items() if each["tags"]
    }
    assert scheduled == {NIGHTLY: ["harbour", "roads"], MINUTELY: ["minutely"], LEAP_DAY: ["rarely"]}


def test_five_nights_off_give_one_catch_up_that_states_the_gap(desk):
    [run] = desk.server.until(lambda: desk.api.finished(NIGHTLY))
    [digest] = desk.mail.to("editor@example.org")
    assert run["state_name"] == "Completed"
    assert run["name"].startswith("Sweep of harbour and roads at ")
    assert "4 scheduled sweeps did not run" in text_of(digest)
    assert BRIDGE in desk.api.report(run["id"])


def test_a_late_run_that_has_been_overtaken_is_skipped(desk):
    assert desk.api.outcome(desk.api.start(NIGHTLY, state=overdue(2)))["state_name"] == "Skipped"
    assert len(desk.mail.to("editor@example.org")) == 1


def test_a_schedule_fires(desk):
    fired = desk.server.until(lambda: desk.api.finished(MINUTELY, tags={"all_": ["auto-scheduled"]}))
    assert fired[0]["state_name"] == "Completed"
    assert len(desk.mail.to("minutely@example.org")) == 1


def test_a_removed_watchlist_loses_its_deployment_and_a_broken_one_is_reported(desk):
    (desk.folder / "watchlists/minutely.yaml").unlink()
    broken = write_watchlist(desk.folder, "broken", schedule="every full moon")
    [alert] = desk.server.until(lambda: desk.told("Some watchlists are not being swept"))
    broken.unlink()
    assert "broken.yaml" in text_of(alert)
    desk.server.until(lambda: MINUTELY not in desk.api.deployments())
    assert "Traceback" not in desk.server.err


def test_chromium_starts_a_check_from_the_form_and_finds_the_report(desk):
    fetched = []
    with sync_playwright() as playwright:
        loopback_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[loopback_only]).new_page()
        page.set_default_timeout(PATIENCE * 400)
        page.on("request", lambda request: fetched.append(request.url))
        page.goto(f"{desk.prefect}/v2/deployments/deployment/{desk.api.deployments()['check']['id']}/run")
        page.get_by_text("One statement that can be true or false").wait_for()
        page.get_by_role("textbox", name="claim", exact=True).fill(TOLLS)
        page.get_by_role("tab", name="list").click()
        page.get_by_role("button", name="Add item").click()
        page.get_by_role("tabpanel", name="list").get_by_role("textbox").fill("Reader@example.org")
        with page.expect_response("**/create_flow_run"):
            page.get_by_role("button", name="Submit").click()

        [run] = desk.server.until(lambda: desk.api.finished("check"))
        assert (run["name"], run["state_name"]) == (f"Check: {TOLLS}", "Completed")
        page.goto(f"{desk.prefect}/v2/runs/flow-run/{run['id']}")
        page.get_by_role("tab", name="Artifacts").click()
        page.get_by_role("tabpanel").get_by_text("report").first.click()
        page.get_by_text(f"Established: {TOLLS}").first.wait_for()
    [message] = desk.mail.to("reader@example.org")
    assert message["Subject"].strip() == f"Check, established: {TOLLS}"
    assert [url for url in fetched if url.startswith("http") and not url.startswith(desk.prefect)] == []


def test_a_mistyped_recipient_is_refused_before_any_work(desk):
    run = desk.api.outcome(desk.api.start("sweep", parameters={"recipients": ["editor at example.org"]}))
    assert run["state_name"] == "Failed"
    assert "recipients: 'editor at example.org' is not an email address" in run["state"]["message"]


def test_the_command_line_uses_the_running_server_and_an_unruled_claim_shows(desk):
    desk.model.always["arbiter"] = lambda _: Reply({"error": {"message": "No."}}, 400)
    sweep = desk.run("sweep", "--watchlist", "ferries", "--no-email")
    children = set()
    eventually(lambda: children.update(descendants(sweep.pid)) or sweep.popen.poll() is not None)
    desk.model.always["arbiter"] = honest_reader
    [run] = desk.api.runs(name={"like_": "Rehearsal of ferries"})
    assert (sweep.wait(), children) == (1, set())
    assert "Traceback" not in sweep.err
    assert (run["state_type"], run["state_name"]) == ("FAILED", "Incomplete")
    assert run["state"]["message"] == "1 claim not ruled."


@pytest.mark.parametrize("headers", [{"origin": "https://evil.example"}, {"origin": "null"}, {"host": "evil.example"}])
def test_a_web_page_cannot_drive_the_api(desk, headers):
    reply = httpx.post(f"{desk.api.url}/flows/", content='{"name": "planted"}', headers=headers, timeout=PATIENCE)
    assert reply.status_code == 403
    assert "access-control-allow-origin" not in reply.headers
    assert "planted" not in [flow["name"] for flow in desk.api.post("/flows/filter")]


def test_a_web_page_cannot_open_the_event_socket_or_frame_the_ui(desk):
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"{desk.api.url}/events/in".replace("http", "ws"), origin="https://evil.example", open_timeout=PATIENCE)
    assert httpx.get(f"{desk.prefect}/v2/", timeout=PATIENCE).headers["x-frame-options"] == "DENY"


def test_the_catalogue_of_worker_types_is_the_bundled_one(desk):
    views = f"{desk.api.url}/collections/views"
    assert "process" in httpx.get(f"{views}/aggregate-worker-metadata", timeout=PATIENCE).json()["prefect"]
    assert httpx.get(f"{views}/demo-flows", timeout=PATIENCE).json() == {"detail": "No such catalogue."}


def test_a_second_serve_is_refused(desk):
    second = desk.run("serve")
    assert second.wait() == 1
    assert "already running" in second.err


def test_a_killed_sweep_emails_the_operator_and_the_review_api_resumes_it(desk):
    write_watchlist(desk.folder, "quays", [QUAY], schedule="off")
    stall, before = desk.stall_on(QUAY), descendants(desk.server.pid)
    httpx.post(f"{desk.pages}/api/runs", json={"watchlists": ["quays"]}, timeout=PATIENCE).raise_for_status()
    desk.server.until(stall.reached.is_set)
    for pid in set(descendants(desk.server.pid)) - set(before):
        os.kill(pid, signal.SIGKILL)
    [alert] = desk.server.until(lambda: desk.told("A sweep crashed"))
    [crashed] = desk.api.runs(name={"like_": "Sweep of quays"})
    assert crashed["state_name"] == "Crashed"
    assert crashed["id"] in text_of(alert)

    with open_desk(desk.config) as opened:
        resume = f"{desk.pages}/api/runs/{runs.get(opened.store, 'last').id}/resume"
    eventually(lambda: httpx.post(resume, json={}, timeout=PATIENCE).is_success)
    [resumed] = desk.server.until(lambda: desk.api.finished("resume"))
    assert resumed["state_name"] == "Completed"
    assert len(desk.mail.to("quays@example.org")) == 1


def test_after_a_power_cut_the_backlog_is_dropped_and_old_runs_are_forgotten(desk):
    stall = desk.stall_on(PIER)
    cut_off = desk.api.start("check", parameters={"claim": PIER})
    desk.server.until(stall.reached.is_set)
    desk.api.post(f"/deployments/{desk.api.deployments()[LEAP_DAY]['id']}/pause_deployment")
    os.kill(desk.server.pid, signal.SIGSTOP)
    backlog = [desk.api.start(NIGHTLY, state=overdue(days)) for days in (1, 2, 3)]
    desk.server.kill()
    desk.in_prefects_database("UPDATE flow_run SET end_time = datetime('now', '-31 days') WHERE state_name = 'Skipped'")

    desk.serve(LOGIN)
    assert desk.api.outcome(cut_off)["state_name"] == "Crashed"
    assert desk.api.runs(id={"any_": backlog}) == []
    assert desk.api.deployments()[LEAP_DAY]["paused"]
    desk.server.until(lambda: not desk.api.runs(state={"name": {"any_": ["Skipped"]}}))
    assert len(desk.api.runs(NIGHTLY, tags={"all_": ["catch-up"]})) == 1


def test_with_a_password_the_api_wants_it(desk):
    assert httpx.post(f"{desk.api.url}/flows/filter", timeout=PATIENCE).status_code == 401
    sweep = desk.run("sweep")
    assert sweep.wait() == 1
    assert "refuses these credentials; set PREFECT_API_AUTH_STRING" in sweep.err


def test_sigterm_stops_everything_with_a_run_under_way(desk):
    stall = desk.stall_on(PIER)
    desk.api.start("check", parameters={"claim": PIER})
    desk.server.until(stall.reached.is_set)
    assert httpx.get(f"{desk.pages}/healthz", timeout=PATIENCE).status_code == 200
    family = descendants(desk.server.pid)
    desk.server.popen.terminate()
    time.sleep(5)
    stall.release.set()
    assert desk.server.wait() == 0
    assert desk.in_prefects_database("SELECT name FROM flow_run WHERE state_type IN ('RUNNING', 'CANCELLING')") == []
    # Multiprocessing's resource tracker ends only once it sees that its parent has.
    eventually(lambda: not any(map(alive, family)), seconds=5)
    assert "Traceback" not in desk.server.err
    assert LOGIN[1] not in desk.server.out + desk.server.err


@pytest.mark.parametrize("setting", ["port", "prefect_port"])
def test_a_port_in_use_is_named(tmp_path, setting):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ports = {"port": free_port(), "prefect_port": free_port(), setting: taken.getsockname()[1]}
        (tmp_path / "claimwatch.yaml").write_text(f"serve: {ports}")
        serve = Process(tmp_path, "claimwatch", "serve")
        assert serve.wait() == 2
    assert f"port {ports[setting]}: Address already in use; free it, or change serve.{setting}" in serve.err
