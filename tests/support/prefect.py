"""Real Prefect servers, workers and commands, each in a process of its own and on loopback."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx

from claimwatch.cli.orchestration import NO_TELEMETRY
from claimwatch.cli.prefect_server import PrefectServer, listen

PATIENCE = 180
"""Seconds. Prefect starts slowly on a busy machine."""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def eventually(condition, seconds=PATIENCE):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came about"
        time.sleep(0.5)
    return value


def alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def descendants(pid):
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            parents[int(stat.parent.name)] = int(stat.read_text().rpartition(") ")[2].split()[1])
    family = [pid]
    for member in family:
        family += [child for child, parent in parents.items() if parent == member]
    return family[1:]


class Process:
    """`python -m ARGUMENTS`, with its output kept in files. Leaving the context kills it and all that it started."""

    def __init__(self, folder, *arguments, env=None, cwd=None):
        name = f"{arguments[0]}-{arguments[1]}-{time.monotonic_ns()}"
        self._out, self._err = folder / f"{name}.out", folder / f"{name}.err"
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
        with self._out.open("w") as out, self._err.open("w") as err:
            self.popen = subprocess.Popen(
                [sys.executable, "-m", *map(str, arguments)],
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                cwd=cwd or folder,
                env=inherited | NO_TELEMETRY | (env or {}),
            )
        self.pid = self.popen.pid

    @property
    def out(self):
        return self._out.read_text()

    @property
    def err(self):
        return self._err.read_text()

    def wait(self):
        with self:
            return self.popen.wait(PATIENCE)

    def until(self, condition):
        """Like `eventually`, but fails at once if the process ends first."""

        def while_running():
            ended = self.popen.poll() is not None
            value = condition()
            assert value or not ended, self.out + self.err
            return value

        return eventually(while_running)

    def kill(self):
        """As a power cut would."""
        if self.popen.poll() is None:
            for pid in [self.pid, *descendants(self.pid)]:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            self.popen.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()


class Api:
    def __init__(self, url, auth=None):
        self.url, self._auth = f"{url}/api", auth

    def post(self, path, **body):
        def answered():
            # 503 means that the server's database is busy, and Prefect's own client tries again too.
            reply = httpx.post(self.url + path, json=body, auth=self._auth, timeout=PATIENCE, trust_env=False)
            return reply if reply.status_code != 503 else None

        return eventually(answered).raise_for_status().json()

    def deployments(self):
        return {deployment["name"]: deployment for deployment in self.post("/deployments/filter")}

    def start(self, deployment, **body):
        return self.post(f"/deployments/{self.deployments()[deployment]['id']}/create_flow_run", **body)["id"]

    def runs(self, deployment=None, **criteria):
        of = {"deployments": {"name": {"any_": [deployment]}}} if deployment else {}
        return self.post("/flow_runs/filter", flow_runs=criteria, sort="EXPECTED_START_TIME_ASC", **of)

    def finished(self, deployment=None, **criteria):
        return self.runs(deployment, state={"type": {"any_": ["COMPLETED", "FAILED", "CRASHED"]}}, **criteria)

    def outcome(self, run):
        return eventually(lambda: self.finished(id={"any_": [run]}))[0]

    def report(self, run):
        [artifact] = self.post("/artifacts/filter", artifacts={"flow_run_id": {"any_": [run]}})
        return artifact["data"]


@contextmanager
def prefect_server(home):
    """Yields its Api, and the environment of its clients. Unlike a stock server it never asks GitHub anything."""
    home.mkdir(parents=True, exist_ok=True)
    before = dict(os.environ)
    os.environ.update(NO_TELEMETRY, PREFECT_HOME=str(home))
    try:
        server = PrefectServer(home, listen("127.0.0.1", 0, "the port"), None, lasting=False)
    finally:
        os.environ.clear()
        os.environ.update(before)
    try:
        server.wait_until_ready()
        api = Api(server.url)
        yield api, {"PREFECT_API_URL": api.url, "PREFECT_HOME": str(home)}
    finally:
        server.stop()


@contextmanager
def start_workers(folder, api, env, count):
    """Process workers that take one run at a time. The first creates the pool."""
    command = ["prefect", "worker", "start", "--pool", "claimwatch", "--type", "process", "--limit", 1]
    env = env | {"PREFECT_WORKER_QUERY_SECONDS": "2"}
    with ExitStack() as stack:
        workers = []
        for _ in range(count):
            workers.append(stack.enter_context(Process(folder, *command, "--install-policy", "never", env=env)))
            workers[0].until(lambda: api.post("/work_pools/filter", work_pools={"name": {"any_": ["claimwatch"]}}))
        yield workers


def deploy_all(folder, env):
    """The project's prefect.yaml, for the desk in this folder."""
    (folder / "prefect.yaml").write_bytes((Path(__file__).parents[2] / "prefect.yaml").read_bytes())
    deploy = Process(folder, "prefect", "--no-prompt", "deploy", "--all", env=env)
    assert deploy.wait() == 0, deploy.out + deploy.err
